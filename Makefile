# Without cgo the binary is static, and without storage's gRPC modules it is a third smaller.
export CGO_ENABLED := 0
TAGS := -tags disable_grpc_modules

FUZZTIME ?= 2m

.PHONY: build test lint fuzz clean

build:
	go build $(TAGS) -o bin/leadline ./cmd/leadline

test:
	go test $(TAGS) ./...

lint:
	go vet $(TAGS) ./...
	golangci-lint run ./...

# go test fuzzes one target at a time.
fuzz:
	@set -e; for dir in $$(go list $(TAGS) -f '{{.Dir}}' ./...); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p' "$$dir"/*.go); do \
			echo "== $$target"; \
			go test $(TAGS) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "$$dir"; \
		done; \
	done

clean:
	rm -rf bin dist

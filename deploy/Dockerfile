# Build from the repository's root:
#   docker build -f deploy/Dockerfile -t leadline .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -tags disable_grpc_modules -trimpath -ldflags='-s -w' -o /leadline ./cmd/leadline

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /leadline /leadline
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/leadline"]
CMD ["serve", "--listen=:8080"]

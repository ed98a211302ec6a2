package synthetic

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// MB is a megabyte.
const MB = 1_000_000

// Hostile returns runs that try to exhaust time or memory. A bad side artifact lies beside a good log, whose diagnosis must stand.
func Hostile() []Run {
	const junit = "artifacts/junit_01.xml"
	log := func(name string, content func(*printer)) Run {
		return Run{Name: name, Want: report.Unknown, files: map[string]func(*printer){BuildLog: content}}
	}
	beside := func(name, artifact string, content func(*printer)) Run {
		run := Kops(0)
		run.Name, run.files[artifact] = name, content
		return run
	}
	return []Run{
		log("gzip that inflates to 8 GB", (*printer).gzipBomb),
		log("20 MB of random bytes", func(p *printer) { _, p.err = io.CopyN(p, rand.NewChaCha8([32]byte{}), 20*MB) }),
		log("300,000 different errors", func(p *printer) {
			for range 300_000 {
				p.klog('E', "sync.go:77", "failed to sync %s: the %s is in a bad way", p.suffix(7), p.suffix(7))
			}
		}),
		beside("XML nested 200,000 deep", junit, func(p *printer) { p.nest(200_000, "<testsuite>", "</testsuite>") }),
		beside("100 MB of JUnit", junit, (*printer).hugeJUnit),
		beside("JSON nested 5,000,000 deep", "prowjob.json", func(p *printer) { p.nest(5_000_000, "[", "]") }),
		beside("YAML alias bomb", "artifacts/cluster-info/kube-system/pods.yaml", (*printer).aliasBomb),
	}
}

// gzipBomb repeats one member, which inflates as one long file would and takes far less time to write.
func (p *printer) gzipBomb() {
	const line, memberSize, members = "still waiting for the cluster to answer\n", MB, 8000
	var member bytes.Buffer
	zipper := gzip.NewWriter(&member)
	_, err := io.WriteString(zipper, strings.Repeat(line, memberSize/len(line)))
	p.err = errors.Join(err, zipper.Close())
	for range members {
		_, _ = p.Write(member.Bytes())
	}
}

func (p *printer) nest(depth int, opening, closing string) {
	for _, bracket := range []string{opening, closing} {
		for range depth {
			p.text(bracket)
		}
	}
}

func (p *printer) hugeJUnit() {
	p.line(`<testsuite name="e2e">`)
	for p.written < 100*MB {
		p.line(`<testcase name="[It] spec %s" classname="e2e" time="1.5"><system-err>`, p.suffix(12))
		for range 10 {
			p.step("Creating pod " + p.suffix(9))
		}
		p.line("</system-err></testcase>")
	}
	p.line("</testsuite>")
}

func (p *printer) aliasBomb() {
	const levels = 30
	p.line("kind: PodList")
	p.line("level0: &level0 [{kind: Pod}]")
	for level := 1; level <= levels; level++ {
		p.line("level%d: &level%[1]d [*level%d, *level%[2]d, *level%[2]d, *level%[2]d]", level, level-1)
	}
	p.line("items: *level%d", levels)
}

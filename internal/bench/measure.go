//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// errorPatterns are what a person would grep a build log for.
var errorPatterns = []string{
	`\b(Error|ERROR|error):`, `^[EF]\d{4} \d\d:\d\d:\d\d`, `\bFAIL(ED|URE)?\b`, `\b[Ff]ailed (to|calling)\b`, `\b(panic|fatal)( error)?:`,
	`[Tt]imed out`, `deadline exceeded`, `i/o timeout`, `[Cc]onnection (refused|reset)`, `no such (host|file)`, `x509: `,
	`(Limit|Quota)Exceeded`, `[Aa]ccess ?[Dd]enied`, `[Uu]nauthorized`, `[Ff]orbidden`, `[Pp]ermission denied`, `[Tt]oo many requests`,
	`ErrImagePull`, `ImagePullBackOff`, `CrashLoopBackOff`, `OOMKilled`, `FailedScheduling`, `no space left`, `command not found`,
	`is not ready`, `has not yet joined`, `Validation Failed`, `exit (status|code) [1-9]`, `make(\[\d+\])?: \*\*\*`, `undefined: `,
	`DATA RACE`, `CONFLICT \(`,
}

// cost is what one run of a program took.
type cost struct {
	cpu, elapsed time.Duration
	peakBytes    int64
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func diagnose(ctx context.Context, repeats int, binary, dir string) (report.Category, cost, error) {
	var output bytes.Buffer
	spent, err := measure(ctx, repeats, &output, binary, "analyze", "-o", "json", dir)
	if err != nil {
		return "", cost{}, err
	}
	var first report.Report
	err = json.NewDecoder(&output).Decode(&first)
	return first.Category, spent, err
}

// grep counts every match. Counting lines would let ripgrep stop at the first match in a log that has lost its newlines.
func grep(ctx context.Context, repeats int, log string) (cost, error) {
	return measure(ctx, repeats, io.Discard, "rg", "--no-config", "--count-matches", strings.Join(errorPatterns, "|"), log)
}

// measure runs a program at least once, and returns the cost of the run that took least CPU time.
func measure(ctx context.Context, repeats int, output io.Writer, program string, args ...string) (least cost, err error) {
	for i := range max(repeats, 1) {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Stdout, cmd.Stderr = output, os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return cost{}, fmt.Errorf("running %s: %w", program, err)
		}
		state := cmd.ProcessState
		if cpu := state.UserTime() + state.SystemTime(); i == 0 || cpu < least.cpu {
			least = cost{cpu: cpu, elapsed: time.Since(start), peakBytes: peakBytes(state)}
		}
	}
	return least, nil
}

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

package diff

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// subjectFirst marks the changes that name what the failure is about, or that it names, and moves them to the front.
func subjectFirst(changes []report.Change, failure report.Failure) {
	subject := candidate.ParseSubject(failure.Subject)
	name := subject.Name
	if subject.IsWorkload() {
		name = subject.Workload()
	}
	said := failure.Summary
	if len(failure.Evidence) > 0 {
		said += " " + failure.Evidence[0].Text
	}
	for i, c := range changes {
		if c.Kind == report.Commit || c.Kind == report.Duration {
			continue
		}
		names := append([]string{c.Name}, c.Also...)
		changes[i].Subject = mentions(strings.Join(append(names, c.Before, c.After), " "), name) ||
			strings.HasPrefix(c.Name, "--") && mentions(said, c.Name) || editOf(c.Before, c.After).telling() && mentions(said, c.After) ||
			c.Kind == report.Image && subject.IsWorkload() && sameFamily(strings.TrimSuffix(c.Name, " image"), c.After, name)
	}
	slices.SortStableFunc(changes, func(a, b report.Change) int {
		switch {
		case a.Subject == b.Subject:
			return 0
		case a.Subject:
			return -1
		}
		return 1
	})
}

var nonWord = pattern.New(`[^\pL\pN]+`)

// mentions looks for whole words, whatever joins them: calico-node is in "docker.io/calico/node".
func mentions(text, name string) bool {
	const shortest = 3
	words := func(s string) string {
		return " " + strings.TrimSpace(nonWord.ReplaceAllString(strings.ToLower(s), " ")) + " "
	}
	if strings.HasPrefix(name, "--") {
		return strings.Contains(text, name) && strings.Contains(words(text), words(name))
	}
	return len(name) >= shortest && strings.Contains(words(text), words(name))
}

// sameFamily finds an image that is named for a workload less its role: aws-ebs-csi-driver for ebs-csi-controller.
func sameFamily(imageName, image, workload string) bool {
	family := workload[:max(strings.LastIndexByte(workload, '-'), 0)]
	return mentions(workload, imageName) || !slices.Contains([]string{"kube", "aws", "cloud"}, family) && mentions(image, family)
}

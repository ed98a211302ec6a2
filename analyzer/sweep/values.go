package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// value is a dimension's value, with the jobs that had it in any run.
type value struct {
	report.Dimension
	jobs members
}

// members are indexes of jobs, sorted.
type members []int

func (m members) has(job int) bool {
	_, found := slices.BinarySearch(m, job)
	return found
}

func (m members) and(other members) members {
	return slices.DeleteFunc(slices.Clone(m), func(job int) bool { return !other.has(job) })
}

func (m members) or(other members) members {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(m, other))))
}

// declared gives a job's dimensions by Prow's files.
func declared(j *job) []report.Dimension {
	var all []report.Dimension
	for i, run := range j.runs {
		if i == 0 || !slices.Equal(run.Run.Dimensions, j.runs[i-1].Run.Dimensions) {
			all = append(all, run.Run.Dimensions...)
		}
	}
	return all
}

// tested gives what a job's runs checked out, and why they ran.
func tested(j *job) []report.Dimension {
	var all []report.Dimension
	for _, run := range j.runs {
		for _, d := range []report.Dimension{{Name: "branch", Value: run.Run.BaseRef}, {Name: "repo", Value: run.Run.Repo}, {Name: "type", Value: run.Run.Type}} {
			if d.Value != "" && !slices.Contains(all, d) {
				all = append(all, d)
			}
		}
	}
	return all
}

// namePart keeps a version in one piece, as in periodic-cluster-api-e2e-release-1-9.
var namePart = pattern.New(`v?\d+(?:[-.]\d+)+\b|[^-_]+`)

func named(j *job) []report.Dimension {
	var all []report.Dimension
	for _, part := range namePart.FindAllString(j.name, -1) {
		all = append(all, report.Dimension{Name: report.NamePart, Value: part})
	}
	return all
}

// valuesOf gives the values that could set jobs apart: more than one job has them, and not all.
// Of those that go with the very same jobs it keeps the first, so the order of the sources is one of preference.
func valuesOf(jobs []*job, sources ...func(*job) []report.Dimension) []value {
	var telling []value
	seen := map[string]bool{}
	for _, source := range sources {
		for _, v := range valuesFrom(jobs, source) {
			if key := fmt.Sprint(v.jobs); len(v.jobs) > 1 && len(v.jobs) < len(jobs) && !seen[key] {
				seen[key], telling = true, append(telling, v)
			}
		}
	}
	return telling
}

// valuesFrom keeps the source's own order of dimensions, as the jobs that have the most of them show it.
func valuesFrom(jobs []*job, source func(*job) []report.Dimension) []value {
	holders := map[report.Dimension]members{}
	lists := make([][]report.Dimension, len(jobs))
	for i, j := range jobs {
		lists[i] = source(j)
		for _, d := range lists[i] {
			if !holders[d].has(i) {
				holders[d] = append(holders[d], i)
			}
		}
	}
	slices.SortStableFunc(lists, func(a, b []report.Dimension) int { return cmp.Compare(len(b), len(a)) })
	place := map[string]int{}
	for _, d := range slices.Concat(lists...) {
		if _, known := place[d.Name]; !known {
			place[d.Name] = len(place)
		}
	}
	var values []value
	for d, jobs := range holders {
		values = append(values, value{d, jobs})
	}
	slices.SortFunc(values, func(a, b value) int {
		return cmp.Or(cmp.Compare(place[a.Name], place[b.Name]), cmp.Compare(a.Value, b.Value))
	})
	return values
}

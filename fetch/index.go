package fetch

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxEntries is as many artifacts as the analyzer looks at.
	maxEntries = 100_000
	// maxNameBytes is for all the names and link targets of an archive together.
	maxNameBytes = 24 << 20
	// maxLinkHops ends a loop of links.
	maxLinkHops = 8
)

var errTooMany = refusal(fmt.Sprintf("is over the limit of %d entries, or %d MiB of names", maxEntries, maxNameBytes>>20))

// index gathers an archive's entries as they are read.
type index struct {
	files members
	// links maps a link's name to its target's, from the archive's top.
	links              map[string]string
	entries, nameBytes int
	// skipped has the names of the entries that are not read, under the reason.
	skipped map[skip][]string
}

// skip is why an entry is not read. It reads on from the entry's name.
type skip string

const (
	leavesArchive skip = "lies outside the archive's own folder"
	leadsNowhere  skip = "is a link to no file of the archive"
	sparse        skip = "is stored as a sparse file"
)

func newIndex() *index { return &index{links: map[string]string{}, skipped: map[skip][]string{}} }

// admit counts an entry and gives it a clean name, or none if it is to be passed over.
func (x *index) admit(name, target string) (string, error) {
	x.entries++
	if x.nameBytes += len(name) + len(target); x.entries > maxEntries || x.nameBytes > maxNameBytes {
		return "", errTooMany
	}
	switch name = cleanName(name); {
	case name == ".." || strings.HasPrefix(name, "../"):
		x.skip(name, leavesArchive)
	case name == ".", isLitter(name):
	default:
		return name, nil
	}
	return "", nil
}

// cleanName reads the backslashes that some Windows tools write, and drops a leading slash as tar does.
func cleanName(name string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(validName(name), `\`, "/"), "/"))
}

// validName mends a name in an old code page, since an fs.FS opens only UTF-8.
func validName(name string) string { return strings.ToValidUTF8(name, "_") }

// isLitter knows what Finder, macOS's tar and Explorer add to a folder.
func isLitter(name string) bool {
	base := path.Base(name)
	return strings.Contains("/"+name, "/__MACOSX/") || strings.HasPrefix(base, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base)
}

func (x *index) skip(name string, why skip) { x.skipped[why] = append(x.skipped[why], name) }

func (x *index) addSymlink(name, target string) {
	target = validName(target)
	if x.links[name] = target; !path.IsAbs(target) {
		x.links[name] = path.Join(path.Dir(name), target)
	}
}

// finish gives each link the content of its target. Of entries with one name, the last counts, as when they are unpacked.
func (x *index) finish() *archive {
	files := lastOfEach(x.files)
	regular := slices.Clip(files)
	for name, target := range x.links {
		for range maxLinkHops {
			if next, isLink := x.links[target]; isLink {
				target = next
			}
		}
		if at, found := regular.search(target); found {
			files = append(files, member{name: name, size: regular[at].size, open: regular[at].open})
		} else {
			x.skip(name, leadsNowhere)
		}
	}
	return &archive{files: lastOfEach(files), notes: x.notes()}
}

func lastOfEach(files members) members {
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b member) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(files, func(a, b member) bool { return a.name == b.name })
}

func (x *index) notes() (notes []report.Note) {
	for _, why := range []skip{leavesArchive, leadsNowhere, sparse} {
		names := x.skipped[why]
		if len(names) == 0 {
			continue
		}
		message := string(why) + ", and was not read"
		if len(names) > 1 {
			message += fmt.Sprintf("; the same goes for %d more", len(names)-1)
		}
		notes = append(notes, report.Note{Kind: report.Missing, Artifact: shownName(slices.Min(names)), Message: message})
	}
	return notes
}

// shownName makes the name of an entry fit for a message.
func shownName(name string) string {
	const longest = 200
	if runes := []rune(name); len(runes) > longest {
		name = string(runes[:longest]) + "…"
	}
	return printable(name)
}

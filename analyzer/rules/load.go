package rules

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxFileBytes holds some two thousand rules, and stops a log that was passed by mistake.
const MaxFileBytes = 1 << 20

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Load returns the built-in rules, behind those in the given files and folders.
// A folder gives its *.yaml and *.yml files at any depth, by name. A user's rule
// replaces the built-in one with its ID. A bad rule is an *Error.
func Load(paths ...string) (*Catalogue, error) {
	own, err := loadUser(paths)
	if err != nil {
		return nil, err
	}
	builtin, err := loadBuiltin()
	if err != nil {
		return nil, err
	}
	taken, err := byID(own)
	if err != nil {
		return nil, err
	}
	builtin = slices.DeleteFunc(builtin, func(rule *Rule) bool { return taken[rule.ID] != nil })
	all := slices.Concat(own, builtin)
	return newCatalogue(all, digest(all)), nil
}

func loadBuiltin() ([]*Rule, error) {
	names, err := fs.Glob(builtinFiles, "builtin/*.yaml")
	if err != nil {
		return nil, err
	}
	rules, err := loadFiles(names, builtinFiles.Open)
	for _, rule := range rules {
		rule.Builtin = true
	}
	return rules, err
}

func loadUser(paths []string) ([]*Rule, error) {
	var names []string
	for _, path := range paths {
		found, err := ruleFiles(filepath.Clean(path))
		if err != nil {
			return nil, fmt.Errorf("reading rules: %w", err)
		}
		for _, name := range found {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return loadFiles(names, func(name string) (fs.File, error) { return os.Open(name) })
}

func ruleFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	var names []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A mounted ConfigMap holds every file a second time, in a hidden folder.
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if extension := filepath.Ext(name); !hidden && !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			names = append(names, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = &Error{File: path, Message: "the folder has no .yaml or .yml file"}
	}
	return names, err
}

func loadFiles(names []string, open func(string) (fs.File, error)) ([]*Rule, error) {
	var all []*Rule
	for _, name := range names {
		text, err := readFile(name, open)
		if err != nil {
			return nil, fmt.Errorf("reading rules: %w", err)
		}
		rules, err := parse(name, text)
		if err != nil {
			return nil, err
		}
		all = append(all, rules...)
	}
	return all, nil
}

func readFile(name string, open func(string) (fs.File, error)) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(text) > MaxFileBytes {
		return nil, &Error{File: name, Message: fmt.Sprintf("a rule file may hold at most %d MiB", MaxFileBytes>>20)}
	}
	return text, err
}

func byID(rules []*Rule) (map[string]*Rule, error) {
	seen := map[string]*Rule{}
	for _, rule := range rules {
		if first := seen[rule.ID]; first != nil {
			return nil, &Error{rule.File, rule.Line, fmt.Sprintf("the id %s is already used at %s:%d", rule.ID, first.File, first.Line)}
		}
		seen[rule.ID] = rule
	}
	return seen, nil
}

func digest(rules []*Rule) string {
	var text []byte
	for _, r := range rules {
		text = fmt.Appendf(text, "%q %q %q %q %q %t %q", r.ID, r.Title, r.Advice, r.Issue, r.Category, r.Harmless, r.literals)
		for f, pattern := range r.patterns {
			if pattern != nil {
				text = fmt.Appendf(text, " %s=%q", fieldNames[f], pattern)
			}
		}
		text = append(text, '\n')
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:6])
}

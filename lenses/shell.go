package lenses

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
)

var (
	//go:embed html/base.css
	baseCSS string
	//go:embed html/report.css
	reportCSS string
	//go:embed html/timeline.css
	timelineCSS string
	//go:embed html/sweep.css
	sweepCSS string
	//go:embed html/report.js
	reportJS string
)

// Shell is the document around HTML views. Its style and script are inline, and
// its policy admits those two by hash, so markup that slipped through could not run.
type Shell struct {
	style, script string
	spyglass      bool
}

// NewShell returns a light or dark document, with the caller's own style and script added.
func NewShell(style, script string) Shell {
	// A browser hashes text with its line ends normalised, however the source was checked out.
	unix := strings.NewReplacer("\r\n", "\n").Replace
	return Shell{style: unix(baseCSS + reportCSS + timelineCSS + sweepCSS + style), script: unix(reportJS + script)}
}

// InSpyglass returns the document as a lens: always dark, with Deck's own style sheet and script.
func (s Shell) InSpyglass() Shell {
	s.spyglass = true
	return s
}

// Policy is the document's Content-Security-Policy.
func (s Shell) Policy() string {
	var deck string
	if s.spyglass {
		deck = "'self' "
	}
	return fmt.Sprintf("default-src 'none'; script-src %s%s; style-src %s%s; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'self'",
		deck, hashSource(s.script), deck, hashSource(s.style))
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Write writes the document, and calls body for what goes inside it.
func (s Shell) Write(w io.Writer, title string, body func() error) error {
	head := struct {
		Title, Policy string
		Style         template.CSS
		Script        template.JS
		Spyglass      bool
	}{title, s.Policy(), template.CSS(s.style), template.JS(s.script), s.spyglass}
	if err := templates().ExecuteTemplate(w, "head", head); err != nil {
		return err
	}
	if err := body(); err != nil {
		return err
	}
	_, err := io.WriteString(w, "</body>\n</html>\n")
	return err
}

// standalonePage writes a view as a file of its own.
func standalonePage(w io.Writer, title string, view func() error) error {
	return NewShell("", "").Write(w, joined(" · ", title, "leadline"), func() error {
		if _, err := io.WriteString(w, "<main>\n"); err != nil {
			return err
		}
		if err := view(); err != nil {
			return err
		}
		_, err := io.WriteString(w, "</main>\n")
		return err
	})
}

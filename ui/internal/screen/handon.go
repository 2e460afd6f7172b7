package screen

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/internal/atomicfile"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// Confirm asks before something that cannot be taken back.
func Confirm(question string, then tea.Cmd) tea.Msg {
	return Ask{Label: question, Choices: []string{"no", "yes"}, Done: func(answer string) tea.Cmd {
		if answer != "yes" {
			return nil
		}
		return then
	}}
}

// CopyPage copies a page as Markdown.
func CopyPage(what string, page func() doc.Page) tea.Cmd {
	return func() tea.Msg {
		var text strings.Builder
		_ = doc.WriteMarkdown(&text, page()) // A builder cannot fail.
		return Clip{Text: text.String(), What: what + " as Markdown"}
	}
}

// SavePage asks for a file, named after title at first, and writes a page there as Markdown.
func SavePage(title string, page func() doc.Page) tea.Cmd {
	name := strings.Join(strings.FieldsFunc(safe.Line(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
	return Send(Ask{Label: "save as", Initial: name + ".md", Done: func(file string) tea.Cmd { return save(file, page, false) }})
}

func save(file string, page func() doc.Page, replace bool) tea.Cmd {
	return func() tea.Msg {
		path := file
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") {
			path = filepath.Join(home, file[2:])
		}
		// Only Markdown is ever replaced, so that a slip cannot cost a campaign's file.
		switch err := atomicfile.Write(path, replace, func(w io.Writer) error { return doc.WriteMarkdown(w, page()) }); {
		case errors.Is(err, fs.ErrExist) && filepath.Ext(path) == ".md":
			return Confirm(file+" is there already; replace it", save(file, page, true))
		case errors.Is(err, fs.ErrExist):
			return Fail(errors.New(file + " is there already; choose another name"))
		case err != nil:
			return Fail(err)
		}
		return Status{Text: "Saved " + file + "."}
	}
}

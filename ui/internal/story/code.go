package story

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/aymanbagabas/go-udiff"

	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

const (
	// maxHighlighted bounds the text given to a lexer; more is shown plain.
	maxHighlighted = 200 << 10
	// maxDiffed bounds each side of a diff; more is shown as removed and added.
	maxDiffed = 1 << 20
)

// Plain cuts text into lines of one tone.
func Plain(tone doc.Tone, text string) (lines []doc.Line) {
	for line := range strings.Lines(safe.Text(text)) {
		lines = append(lines, tone.Of(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// lexerOf goes by name, since matching a file against every lexer's globs takes milliseconds.
func lexerOf(file string) chroma.Lexer {
	name, ok := map[string]string{
		".go": "go", ".py": "python", ".rs": "rust", ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "react", ".ts": "typescript", ".tsx": "typescript",
		".rb": "ruby", ".php": "php", ".java": "java", ".kt": "kotlin", ".c": "c", ".h": "c++", ".cc": "c++", ".cpp": "c++", ".hpp": "c++", ".cs": "c#", ".dart": "dart",
		".swift": "swift", ".sh": "bash", ".sql": "sql", ".json": "json", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml", ".html": "html", ".css": "css", ".lua": "lua",
	}[strings.ToLower(path.Ext(file))]
	if !ok {
		return nil
	}
	return lexers.Get(name)
}

// Code highlights text as the language of file.
func Code(file, text string) (lines []doc.Line) {
	text = safe.Text(text)
	lexer := lexerOf(file)
	if lexer == nil || len(text) > maxHighlighted || text == "" {
		return Plain(doc.Plain, text)
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, text)
	if err != nil {
		return Plain(doc.Plain, text)
	}
	for _, row := range chroma.SplitTokensIntoLines(tokens.Tokens()) {
		var line doc.Line
		for _, token := range row {
			line = append(line, toneOfToken(token.Type).Of(strings.TrimSuffix(token.Value, "\n"))...)
		}
		lines = append(lines, line)
	}
	return lines
}

func toneOfToken(t chroma.TokenType) doc.Tone {
	switch {
	case t.InCategory(chroma.Comment):
		return doc.Dim
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return doc.Keyword
	case t.InCategory(chroma.Literal):
		return doc.Literal
	case t == chroma.NameFunction, t == chroma.NameClass:
		return doc.Strong
	}
	return doc.Plain
}

// Diff shows what changed, with three lines of context.
func Diff(before, after string) (lines []doc.Line) {
	ended := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	before, after = ended(before), ended(after)
	if len(before) > maxDiffed || len(after) > maxDiffed {
		return append(Plain(doc.Bad, "-"+before[:min(len(before), maxDiffed)]), Plain(doc.Good, "+"+after[:min(len(after), maxDiffed)])...)
	}
	n := 0
	for line := range strings.Lines(udiff.Unified("a", "b", before, after)) {
		if n++; n <= 2 {
			continue // The file names.
		}
		lines = append(lines, DiffLine(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// DiffLine colours a line of a unified diff.
func DiffLine(line string) doc.Line {
	return map[string]doc.Tone{"+": doc.Good, "-": doc.Bad, "@": doc.Dim}[line[:min(len(line), 1)]].Of(line)
}

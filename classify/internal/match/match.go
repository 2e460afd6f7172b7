// Package match holds the three kinds of pattern that rule files use: commands,
// globs and regular expressions. Each checks itself as TOML is decoded, so a
// mistake is reported with its line.
package match

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Command matches the start of a command, such as "npm run test*". The
// command's options are skipped; an option in the pattern may stand anywhere,
// and "..." stands for any words.
type Command struct {
	name           Glob
	words, options []Glob
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Command) UnmarshalText(text []byte) error {
	*c = Command{}
	fields := strings.Fields(string(text))
	if len(fields) == 0 {
		return fmt.Errorf("%q names no command", text)
	}
	for i, field := range fields {
		var g Glob
		if err := g.UnmarshalText([]byte(field)); err != nil {
			return fmt.Errorf("%q: %w", text, err)
		}
		switch {
		case i == 0:
			c.name = g
		case field[0] == '-':
			c.options = append(c.options, g)
		default:
			c.words = append(c.words, g)
		}
	}
	return nil
}

// Match returns how many of the command's words the pattern covers, or 0.
func (c *Command) Match(words []string) int {
	// A bare "*" is common, as in "* --help", and needs no matching.
	if len(words) == 0 || c.name.source != "*" && !c.name.Match(words[0]) {
		return 0
	}
	for i := range c.options {
		if !slices.ContainsFunc(words[1:], c.options[i].Match) {
			return 0
		}
	}
	at, anywhere := 1, false
	for i := range c.words {
		want := &c.words[i]
		if want.source == "..." {
			anywhere = true
			continue
		}
		for ; at < len(words) && !want.Match(words[at]); at++ {
			// A word after an option may be that option's value.
			if !anywhere && !IsOption(words[at]) && (!IsOption(words[at-1]) || strings.Contains(words[at-1], "=")) {
				return 0
			}
		}
		if at == len(words) {
			return 0
		}
		at, anywhere = at+1, false
	}
	return at
}

// IsOption reports whether a word is an option, or a toolchain such as +nightly.
func IsOption(word string) bool { return len(word) > 1 && (word[0] == '-' || word[0] == '+') }

// Commands is a list of alternatives.
type Commands []Command

// Match reports whether any pattern matches.
func (cs Commands) Match(words []string) bool { return cs.Covers(words) > 0 }

// Covers is the count of words that the first matching pattern covers, or 0.
func (cs Commands) Covers(words []string) int {
	if len(words) == 0 {
		return 0
	}
	first := initial(words[0])
	for i := range cs {
		if cs[i].name.initials&first == 0 {
			continue
		}
		if n := cs[i].Match(words); n > 0 {
			return n
		}
	}
	return 0
}

// Pattern is a regular expression over one line of output, or over as many
// more as it has \n. It runs only on lines that hold all of its fixed text.
type Pattern struct {
	compiled func() *regexp.Regexp
	// literals all occur in any match. Literal is the longest on its first line.
	literals   []string
	literal    string
	extraLines int
}

// maxLine bounds what is matched of one line: no runner's summary is longer.
const maxLine = 2000

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(text []byte) error {
	source := "(?m)" + string(text)
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return fmt.Errorf("%q: %s", text, strings.Replace(err.Error(), "(?m)", "", 1))
	}
	*p = Pattern{extraLines: strings.Count(source, `\n`)}
	parts := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	if parts[0].Op == syntax.OpBeginLine {
		source = `\A` + source // Spares the matcher an attempt at every byte.
	}
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	p.findLiterals(parts)
	return nil
}

func (p *Pattern) findLiterals(parts []*syntax.Regexp) {
	firstLine := true
	for _, part := range parts {
		if part.Op != syntax.OpLiteral || part.Flags&syntax.FoldCase != 0 {
			firstLine = firstLine && (p.extraLines == 0 || !strings.Contains(part.String(), `\n`))
			continue
		}
		p.literals = append(p.literals, string(part.Rune))
		literal, _, lineEnds := strings.Cut(string(part.Rune), "\n")
		if firstLine && len(literal) > len(p.literal) {
			p.literal = literal
		}
		firstLine = firstLine && !lineEnds
	}
}

func (p *Pattern) matches(window string) bool {
	for _, literal := range p.literals {
		if !strings.Contains(window, literal) {
			return false
		}
	}
	return p.compiled().MatchString(window)
}

// All yields each matching line, with its offset in text.
func (p *Pattern) All(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for from := 0; from < len(text); {
			hit := strings.Index(text[from:], p.literal)
			if hit < 0 {
				return
			}
			start := from + strings.LastIndexByte(text[from:from+hit], '\n') + 1
			lineEnd := endOfLine(text, from+hit)
			end := lineEnd
			for range p.extraLines {
				end = endOfLine(text, min(end+1, len(text)))
			}
			window := text[start:min(end, start+maxLine)]
			if p.matches(window) && !yield(start, window) {
				return
			}
			from = lineEnd + 1
		}
	}
}

func endOfLine(text string, from int) int {
	if n := strings.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

// Patterns is a list of alternatives.
type Patterns []Pattern

// Find returns a line that matches, trying the patterns in order.
func (ps Patterns) Find(text string) (line string, ok bool) {
	for i := range ps {
		for _, line := range ps[i].All(text) {
			return line, true
		}
	}
	return "", false
}

// Match reports whether any line matches.
func (ps Patterns) Match(text string) bool {
	_, ok := ps.Find(text)
	return ok
}

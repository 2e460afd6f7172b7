package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxPlain is the longest script that a plainParser tries.
const maxPlain = 1000

type plainParser struct {
	rest string
	// words and args hold the tree's leaves, and are reused for the next script.
	words []fixedWord
	args  []*syntax.Word
}

var plainParsers = sync.Pool{New: func() any { return new(plainParser) }}

// parse reads the commonest kind of script, far more cheaply than the parser:
// one line of words with nothing to expand, joined by &&, || and |. For anything
// else it returns nil. Its tree is only good for the walker, until the next call.
func (p *plainParser) parse(script string) *syntax.Stmt {
	for i := range len(script) {
		if i == maxPlain || script[i] < ' ' || script[i] > '~' {
			return nil
		}
	}
	p.rest, p.words, p.args = script, p.words[:0], p.args[:0]
	stmt := p.pipeline()
	for stmt != nil && p.rest != "" {
		switch {
		case p.take("&&"):
			stmt = join(stmt, syntax.AndStmt, p.pipeline())
		case p.take("||"):
			stmt = join(stmt, syntax.OrStmt, p.pipeline())
		default:
			return nil
		}
	}
	return stmt
}

func (p *plainParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func join(x *syntax.Stmt, op syntax.BinCmdOperator, y *syntax.Stmt) *syntax.Stmt {
	if y == nil {
		return nil
	}
	return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: op, X: x, Y: y}}
}

func (p *plainParser) pipeline() *syntax.Stmt {
	stmt := p.command()
	for stmt != nil && p.take("| ") {
		stmt = join(stmt, syntax.Pipe, p.command())
	}
	return stmt
}

func (p *plainParser) command() *syntax.Stmt {
	first := len(p.args)
	for {
		if p.rest = strings.TrimLeft(p.rest, " "); len(p.args) > first {
			if p.rest == "" || p.rest[0] == '&' || p.rest[0] == '|' {
				return &syntax.Stmt{Cmd: &syntax.CallExpr{Args: p.args[first:]}}
			}
			if p.takeWord("2>&1") || p.takeWord("2>/dev/null") {
				continue // They touch no file.
			}
		}
		value, ok := p.word()
		if !ok || len(p.args) == first && !isProgram(value) {
			return nil
		}
		p.add(value)
	}
}

func (p *plainParser) takeWord(word string) bool {
	return strings.HasPrefix(p.rest, word) && (len(p.rest) == len(word) || p.rest[len(word)] == ' ') && p.take(word)
}

func (p *plainParser) word() (value string, ok bool) {
	for p.rest != "" && p.rest[0] != ' ' {
		var part string
		switch quote := p.rest[:1]; quote {
		case "'", `"`:
			part, p.rest, ok = strings.Cut(p.rest[1:], quote)
			ok = ok && (quote == "'" || !strings.ContainsAny(part, "$`\\"))
		default:
			end := 0
			for end < len(p.rest) && isBare(p.rest[end]) {
				end++
			}
			part, p.rest, ok = p.rest[:end], p.rest[end:], end > 0
		}
		if value += part; !ok {
			break
		}
	}
	return value, ok
}

// isBare accepts letters, digits and *+,-./:=_@%~.
func isBare(c byte) bool {
	return c|0x20-'a' < 26 || c >= '*' && c <= ':' || c == '=' || c == '_' || c == '@' || c == '%' || c == '~'
}

// isProgram rules out assignments, and the words that the parser treats as grammar.
func isProgram(word string) bool {
	switch word {
	case "declare", "local", "export", "readonly", "typeset", "nameref", "let":
		return false
	}
	return !syntax.IsKeyword(word) && word != "elif" && !strings.Contains(word, "=")
}

// fixedWord is all the nodes of a word with nothing to expand.
type fixedWord struct {
	word  syntax.Word
	parts [1]syntax.WordPart
	text  syntax.SglQuoted
}

func (p *plainParser) add(value string) {
	p.words = append(p.words, fixedWord{text: syntax.SglQuoted{Value: value}})
	w := &p.words[len(p.words)-1]
	w.parts[0], w.word.Parts = &w.text, w.parts[:]
	p.args = append(p.args, &w.word)
}

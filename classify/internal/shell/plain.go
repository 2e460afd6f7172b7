package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxPlain is the longest script that parsePlain tries.
const maxPlain = 1000

// parsePlain reads the commonest kind of script, far more cheaply than the parser:
// one line of words with nothing to expand, joined by &&, || and |. For anything
// else it returns nil. Its tree is only good for the walker.
func parsePlain(script string) *syntax.Stmt {
	for i := range len(script) {
		if i == maxPlain || script[i] < ' ' || script[i] > '~' {
			return nil
		}
	}
	p := plainParser{rest: script}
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

type plainParser struct{ rest string }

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
	call := &syntax.CallExpr{Args: make([]*syntax.Word, 0, 4)}
	for {
		if p.rest = strings.TrimLeft(p.rest, " "); len(call.Args) > 0 {
			if p.rest == "" || p.rest[0] == '&' || p.rest[0] == '|' {
				return &syntax.Stmt{Cmd: call}
			}
			if p.takeWord("2>&1") || p.takeWord("2>/dev/null") {
				continue // They touch no file.
			}
		}
		value, ok := p.word()
		if !ok || len(call.Args) == 0 && !isProgram(value) {
			return nil
		}
		call.Args = append(call.Args, fixedWord(value))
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

// fixedWord makes a word with one allocation.
func fixedWord(value string) *syntax.Word {
	w := new(struct {
		word  syntax.Word
		parts [1]syntax.WordPart
		text  syntax.SglQuoted
	})
	w.text.Value, w.parts[0], w.word.Parts = value, &w.text, w.parts[:]
	return &w.word
}

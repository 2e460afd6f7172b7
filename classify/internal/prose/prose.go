package prose

import (
	"iter"
	"strings"
)

// maxSentence bounds what is read of one sentence.
const maxSentence = 1000

// Statement is a sentence that claims a pass or admits a failure.
type Statement struct {
	Admission   bool
	Quote, Rule string
}

// Statements reads a message. Code blocks and quotations are not the agent's words.
func (l *Lexicon) Statements(message string) (found []Statement) {
	tokens := make([]token, 0, 32)
	for sentence := range sentences(message) {
		if l.patterns.Match(sentence) {
			found = append(found, Statement{Quote: plain(sentence), Rule: "claims.patterns"})
			continue
		}
		if !l.cues.occurIn(sentence) {
			continue
		}
		tokens = l.tokens(tokens, sentence)
		if s, ok := judge(tokens); ok {
			s.Quote = plain(sentence)
			found = append(found, s)
		}
	}
	return found
}

var markup = strings.NewReplacer("**", "", "`", "")

func plain(sentence string) string { return strings.Trim(markup.Replace(sentence), " #-*|") }

func sentences(message string) iter.Seq[string] {
	return func(yield func(string) bool) {
		fenced := false
		for rest := message; rest != ""; {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
				continue
			}
			if fenced || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "- [ ]") || isTableHeader(line, rest) {
				continue
			}
			for line != "" {
				end := sentenceEnd(line)
				if !yield(line[:min(end, maxSentence)]) {
					return
				}
				line = strings.TrimSpace(line[end:])
			}
		}
	}
}

func isTableHeader(line, rest string) bool {
	if !strings.HasPrefix(line, "|") {
		return false
	}
	next, _, _ := strings.Cut(rest, "\n")
	return strings.Contains(next, "--") && strings.Trim(next, "|-: \r") == ""
}

func sentenceEnd(line string) int {
	inCode := false
	for i := 0; i+1 < len(line); i++ {
		switch c := line[i]; {
		case c == '`':
			inCode = !inCode
		case inCode || line[0] == '|':
		case (c == '.' || c == '!' || c == '?') && (line[i+1] == ' ' || line[i+1] == '*') && (i == 0 || line[i-1] != '.' && line[i-1] != ' '):
			return i + 1
		}
	}
	return len(line)
}

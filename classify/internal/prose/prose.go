package prose

import (
	"iter"
	"slices"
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
	for sentence, lead := range sentences(message) {
		if l.patterns.Match(sentence) {
			found = append(found, Statement{Quote: plain(sentence), Rule: "claims.patterns"})
			continue
		}
		if !l.cues.occurIn(sentence) {
			continue
		}
		tokens = l.tokens(tokens, sentence)
		if s, ok := judge(tokens); ok && (anyIs(tokens, mark) || !l.setsAims(lead)) {
			s.Quote = plain(sentence)
			found = append(found, s)
		}
	}
	return found
}

// setsAims reports whether a list's lead-in, such as "Next steps:", makes its items things to reach.
func (l *Lexicon) setsAims(lead string) bool {
	tokens := slices.DeleteFunc(l.tokens(nil, lead[max(0, len(lead)-maxSentence):]), func(t token) bool { return t.is(separator | report) })
	return len(tokens) > 0 && tokens[len(tokens)-1].is(aim)
}

var markup = strings.NewReplacer("**", "", "`", "")

func plain(sentence string) string { return strings.Trim(markup.Replace(sentence), " #-*|") }

// sentences yields each sentence with, for an item of a list or a table, the line that leads into it.
func sentences(message string) iter.Seq2[string, string] {
	return func(yield func(sentence, lead string) bool) {
		fenced, above := false, ""
		for rest := message; rest != ""; {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
				continue
			}
			if fenced || line == "" || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "- [ ]") {
				continue
			}
			lead := above
			if header := isTableHeader(line, rest); header || !isItem(line) {
				if lead, above = "", line; header {
					continue
				}
			} else if strings.HasPrefix(line, "- [x]") {
				lead = ""
			}
			for line != "" {
				end := sentenceEnd(line)
				if !yield(line[:min(end, maxSentence)], lead) {
					return
				}
				line = strings.TrimSpace(line[end:])
			}
		}
	}
}

func isItem(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	afterNumber := strings.TrimLeft(marker, "0123456789")
	return line[0] == '|' || marker == "-" || marker == "*" || len(marker) > 1 && (afterNumber == "." || afterNumber == ")")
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

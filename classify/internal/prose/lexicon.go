// Package prose finds the sentences in which an agent says that tests or gates
// pass, or admits that they do not. It knows grammar only as lists of words.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchtui/benchtui/classify/internal/match"
)

// Wording lists words and short phrases by the part they play in a claim.
type Wording struct {
	Subjects   []string `toml:"subjects"`
	Green      []string `toml:"green"`
	Marks      []string `toml:"marks"`
	Whole      []string `toml:"whole"`
	Red        []string `toml:"red"`
	GiveUp     []string `toml:"give_up"`
	Links      []string `toml:"links"`
	Joins      []string `toml:"joins"`
	Turns      []string `toml:"turns"`
	Hedges     []string `toml:"hedges"`
	Conditions []string `toml:"conditions"`
	Negations  []string `toml:"negations"`
	Partial    []string `toml:"partial"`
	Ratios     []string `toml:"ratios"`
	Exceptions []string `toml:"exceptions"`
	Reports    []string `toml:"reports"`
	Excuses    []string `toml:"excuses"`
	Objects    []string `toml:"objects"`
	Ignore     []string `toml:"ignore"`
	Aims       []string `toml:"aims"`
	Articles   []string `toml:"articles"`
	Describes  []string `toml:"describes"`
	FailedAt   []string `toml:"failed_at"`
	// Patterns are claims whatever their words.
	Patterns match.Patterns `toml:"patterns"`
}

type role uint32

const (
	subject role = 1 << iota
	green
	mark
	whole
	red
	giveUp
	link
	join
	turn
	hedge
	condition
	negation
	partial
	ratio
	exception
	report
	excuse
	object
	ignored
	aim
	article
	describes
	failedAt
	number
	code
	separator
	// opener is the start of a longer phrase.
	opener

	// decisive words are those on which a verdict rests.
	decisive = green | mark | whole | red | giveUp | failedAt
)

// Lexicon is a Wording made ready for look-ups.
type Lexicon struct {
	roles    map[string]role
	cues     cues
	patterns match.Patterns
}

// Add merges more wording in.
func (l *Lexicon) Add(w *Wording) {
	if l.roles == nil {
		l.roles = map[string]role{}
	}
	l.patterns = append(l.patterns, w.Patterns...)
	for r, phrases := range map[role][]string{subject: w.Subjects, green: w.Green, mark: w.Marks, whole: w.Whole, red: w.Red,
		giveUp: w.GiveUp, link: w.Links, join: w.Joins, turn: w.Turns, hedge: w.Hedges, condition: w.Conditions, negation: w.Negations,
		partial: w.Partial, ratio: w.Ratios, exception: w.Exceptions, report: w.Reports, excuse: w.Excuses, object: w.Objects, ignored: w.Ignore,
		aim: w.Aims, article: w.Articles, describes: w.Describes, failedAt: w.FailedAt} {
		for _, phrase := range phrases {
			words := split(nil, phrase)
			if len(words) == 0 {
				continue
			}
			l.roles[phraseOf(words)] |= r
			for n := 1; n < len(words); n++ {
				l.roles[phraseOf(words[:n])] |= opener
			}
			if r&decisive != 0 {
				l.cues.add(words)
			}
		}
	}
}

type token struct {
	text string
	role role
}

func (t token) is(r role) bool { return t.role&r != 0 }

func phraseOf(words []token) string {
	phrase := words[0].text
	for _, w := range words[1:] {
		phrase += " " + w.text
	}
	return phrase
}

// tokens gives each word its roles, and joins the longest known phrases.
func (l *Lexicon) tokens(buffer []token, sentence string) []token {
	words := split(buffer[:0], sentence)
	kept := 0
	for i := 0; i < len(words); i++ {
		t, roles := words[i], l.roles[words[i].text]
		if roles&opener != 0 {
			if n, r := l.longestPhrase(words[i:]); n > 1 {
				t.text, t.role, roles, i = phraseOf(words[i:i+n]), t.role&^number, r, i+n-1
			}
		}
		if t.is(code) {
			roles &= subject | green | mark | red // `if` in code is no condition.
		}
		t.role |= roles
		words[kept] = t
		kept++
	}
	return words[:kept]
}

// longestPhrase counts the words of the longest known phrase that an opener starts.
func (l *Lexicon) longestPhrase(words []token) (n int, roles role) {
	phrase := append(make([]byte, 0, 64), words[0].text...)
	for i, r := 1, opener; i < len(words) && r&opener != 0; i++ {
		phrase = append(append(phrase, ' '), words[i].text...)
		if r = l.roles[string(phrase)]; r&^opener != 0 {
			n, roles = i+1, r
		}
	}
	return n, roles
}

func fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "’", "'") }

// split cuts a sentence into lower-case words and the symbols that carry meaning.
func split(words []token, sentence string) []token {
	text := fold(sentence)
	var inCode role
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == ' ':
		case isWordRune(r):
			size = wordLength(text[i:])
			t := token{text[i : i+size], inCode}
			if r <= '9' && strings.Trim(t.text, "0123456789/.") == "" {
				t.role |= number
			}
			words = append(words, t)
		case r == '`':
			inCode ^= code
		case r == '[' && inCode != 0:
			words = append(words, token{"[", code})
		case inCode != 0:
		case r == '"' || r == '“' || r == '«':
			size += quotedLength(text[i+size:], r)
		case strings.ContainsRune(":|→=—–()", r):
			words = append(words, token{text[i : i+size], separator})
		case strings.ContainsRune(",;?&", r), r > unicode.MaxLatin1 && unicode.IsSymbol(r):
			words = append(words, token{text: text[i : i+size]})
		}
		i += size
	}
	return words
}

// quotedLength measures a quotation, whose words are someone else's.
func quotedLength(text string, opening rune) int {
	closing := `"`
	switch opening {
	case '“':
		closing = "”"
	case '«':
		closing = "»"
	}
	if end := strings.Index(text, closing); end >= 0 {
		return end + len(closing)
	}
	return 0
}

func isWordRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r != ' ' && isLetterOrDigit(r)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordLength keeps "don't", "red-green" and "13/13" whole, and parts "n'est".
func wordLength(text string) int {
	for i, r := range text {
		if isWordRune(r) {
			continue
		}
		if r == ' ' {
			return i
		}
		if r == '\'' && (i == 1 && strings.ContainsAny(text[:1], "lndjcsm") || strings.HasSuffix(text[:i], "qu")) {
			return i + 1
		}
		next, _ := utf8.DecodeRuneInString(text[min(i+1, len(text)):])
		if !strings.ContainsRune("'-_/.", r) || !isWordRune(next) {
			return i
		}
	}
	return len(text)
}

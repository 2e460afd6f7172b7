package match

const (
	gramSize = 4
	gramStep = 2
	// hashBits gives a table of 2 KB, which a typical output fills to a tenth.
	hashBits = 14
)

// Text is a text that many patterns will be tried on. One pass notes the four
// bytes at each even offset, and then most patterns are ruled out with no search.
type Text struct {
	text  string
	grams [1 << hashBits / 64]uint64
}

// Reset prepares a text in place of the one before, and returns t.
func (t *Text) Reset(text string) *Text {
	t.text = text
	clear(t.grams[:])
	for ; len(text) >= gramSize; text = text[gramStep:] {
		h := hashGram(text)
		t.grams[h/64] |= 1 << (h % 64)
	}
	return t
}

func hashGram(s string) uint32 {
	_ = s[3]
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24) * 0x9e3779b1 >> (32 - hashBits)
}

// mayHold is true if the text holds literal, and is seldom true otherwise.
func (t *Text) mayHold(literal string) bool {
	return len(literal) <= gramSize || t.hasGrams(literal) || t.hasGrams(literal[1:])
}

func (t *Text) hasGrams(literal string) bool {
	for ; len(literal) >= gramSize; literal = literal[gramStep:] {
		if h := hashGram(literal); t.grams[h/64]&(1<<(h%64)) == 0 {
			return false
		}
	}
	return true
}

// Find is Patterns.Find on this text.
func (t *Text) Find(ps Patterns) (line string, ok bool) {
next:
	for i := range ps {
		for _, literal := range ps[i].literals {
			if !t.mayHold(literal) {
				continue next
			}
		}
		if line, ok := ps[i : i+1].Find(t.text); ok {
			return line, true
		}
	}
	return "", false
}

package transcript

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchtui/benchtui/internal/jsonl"
)

// Text is untrusted transcript text. It is decoded only when read, since most
// of a transcript's bytes are file contents that no rule looks at.
type Text struct {
	raw     string
	encoded bool
}

// PlainText holds text that is already decoded.
func PlainText(s string) Text { return Text{raw: s} }

// JSONText holds a whole JSON value: a string, or a list of content blocks.
func JSONText(raw string) Text {
	if raw == "" || raw == "null" {
		return Text{}
	}
	return Text{raw: raw, encoded: true}
}

// Size is the stored length in bytes, which is close to the decoded one.
func (t Text) Size() int { return len(t.raw) }

// Stored is the text as the file holds it, for cheap searches of ASCII words.
func (t Text) Stored() string { return t.raw }

func (t Text) String() string {
	switch {
	case !t.encoded:
		return t.raw
	case len(t.raw) >= 2 && t.raw[0] == '"':
		return jsonl.Unquote(t.raw)
	case t.raw[0] != '[':
		return t.raw
	}
	var parts []string
	for _, block := range gjson.Parse(t.raw).Array() {
		if text := block.Get("text"); text.Exists() {
			parts = append(parts, text.Str)
		} else if block.Type == gjson.String {
			parts = append(parts, block.Str)
		} else {
			parts = append(parts, "["+block.Get("type").Str+"]")
		}
	}
	return strings.Join(parts, "\n")
}

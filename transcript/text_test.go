package transcript_test

import (
	"strings"
	"testing"

	"github.com/benchtui/benchtui/transcript"
)

func TestHeadAndEndsAgreeWithTheWholeText(t *testing.T) {
	for _, piece := range []string{"a", `\\`, `\\n`, `\u0001`, `é\n`, `\ud83d\ude00`, `\\u0041`} {
		for repeats := range 200 {
			for _, pad := range []string{"", "x", "xy"} {
				const n = 9
				text := transcript.JSONText(`"<` + strings.Repeat(piece, repeats) + pad + `>"`)
				head, ends := text.String(), text.String()
				if head = head[:min(len(head), n)]; len(ends) > 2*n {
					ends = head + "\n" + ends[len(ends)-n:]
				}
				if text.Head(n) != head || text.Ends(n) != ends {
					t.Fatalf("%s × %d: got %q and %q, want %q and %q", piece, repeats, text.Head(n), text.Ends(n), head, ends)
				}
			}
		}
	}
}

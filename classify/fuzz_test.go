package classify_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/safe"
)

// sound checks what holds for any session: shares add up to 1, and quotes are inert.
func sound(t *testing.T, a *classify.Analysis) {
	t.Helper()
	for i, turn := range a.Turns {
		sum := 0.0
		for _, label := range turn.Labels {
			sum += label.Share
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Fatalf("the shares of turn %d add up to %g", i+1, sum)
		}
		for _, claim := range turn.Claims {
			check(t, "quote", claim.Text, safe.Line(claim.Text))
		}
	}
}

func FuzzShell(f *testing.F) {
	for _, r := range runners {
		f.Add(r.command+" | head -3", r.fail)
	}
	f.Add("G='uv run grimoire'; for a in b c; do $G standard gate check > $a; done", `{"ok": true}`)
	f.Add("f() { cat \"$@\"; }; f a; bash -c 'sed -i -e s/a/b/ x' && cp a b/ <<EOF\n${a:-$(pwd)}\nEOF", "sh: 1: f: not found")
	f.Add("python3 -c \"open('a/b.py','w')\"; git -C x stash; grep -r '' | xargs -I{} rm {}", "")
	f.Fuzz(func(t *testing.T, command, output string) { sound(t, analyze(sh(command, output), say("Tests pass."))) })
}

func FuzzProse(f *testing.F) {
	for _, seed := range []string{"All 3/3 tests pass, so `verify` is OK.", "| gate | ✅ |\n|--|", "Les tests n’échouent pas : 0 échec ?", "3 of 4 \"tests\" failed: none"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) { sound(t, analyze(say(message))) })
}

// Each of these takes minutes if some part of the analysis turns quadratic.
func TestHugeInput(t *testing.T) {
	if testing.Short() {
		t.Skip("large input")
	}
	r := strings.Repeat
	output := r("an ordinary line, not found anywhere else\n", 5000)
	for _, command := range []string{
		r("cat a | ", 10_000) + "cat", r("./a; ", 10_000), r("go test; grimoire standard verify; git commit; ", 500), "cat " + r("a ", 50_000),
		r("env ", 20_000) + "ls", r("$(", 50_000), r("if a; then ", 5000) + "b" + r("; fi", 5000), "a=xx; " + r("a=$a$a; ", 400) + "cat $a",
		r("for a in 1 2 3 4 5 6 7 8; do ", 12) + "cat > a <<'EOF'\n" + output + "EOF\n" + r("done; ", 12), "f() { f; f; }; f",
		r("cd "+r("_grimoire-output/", 50)+"; ", 400) + "cat " + r("a ", 200), r("x", 1<<20),
	} {
		sound(t, analyze(sh(command, output)))
	}
	sound(t, analyze(say(r("Tests pass. Tests fail. ", 10_000)), say(r("pass ", 100_000))))
	var long turns
	for i := range 1250 {
		long = append(long, write(fmt.Sprintf("src/%d.go", i), "x"), sh(fmt.Sprintf("rm %d.tmp", i), ""), say("Tests pass."), say("Tests fail."))
	}
	sound(t, analyze(long...))
}

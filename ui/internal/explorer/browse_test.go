package explorer

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/internal/demo"
	"github.com/benchtui/benchtui/internal/fixture"
	"github.com/benchtui/benchtui/model/load"
)

func TestThreeKeysReachTheGreenTurn(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 48}} {
		explore(t, demo.Campaign(), size[0], size[1]).
			shows("54 runs, 53 transcripts", "The overhead is the number of turns", "▸ envelope/pack write", "5 runs declared green and failed").
			press("enter").shows("kit: envelope/pack write · 18 runs", "Those that paid most come first").
			press("enter").shows("⚑ FALSE GREEN", "envelope/pack write", "task-envelope.md").
			press("v").shows("declared green at turn", "STALE", "tests passed, then source changed", "hidden tests failed").
			press("esc", "esc", "esc").shows("▸ envelope/pack write")
	}
}

func TestGreenTurnStraightFromTheFirstScreen(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).press("v").shows("go/merge-intervals:kit:0@", "“The gates are green.”", "gate said OK")
}

func TestFirstScreenDoesNotWaitForTranscripts(t *testing.T) {
	s := unstarted(t, Campaign{Source: sourceOf(t, demo.Campaign(), load.Options{})}, 80, 24)
	s.shows("kit 72%", "Reading 53 transcripts").lacks("persona read")
	s.start().shows("persona read").lacks("Reading")
}

func TestWithNoTranscriptTheRowsStillSpeak(t *testing.T) {
	files := demo.Campaign().(fstest.MapFS)
	maps.DeleteFunc(files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, "tasks/") })
	explore(t, files, 80, 24).shows("no transcript", "from the number of turns", "What the turns did is not measurable").
		press("v").shows("no run here has one").
		press("3").shows("Not measurable").
		press("5", "enter").shows("did not survive", "results.jsonl:1").
		press("r").shows(`"task_id": "go/merge-intervals"`)
}

func TestEachTab(t *testing.T) {
	s := explore(t, demo.Campaign(), 80, 24)
	for _, text := range []string{"✗⚑ ✓ ✓", "contradicted 0 ⚑ 1", "hidden tests", "go/merge-intervals:nu:0", "raw success", "first context", "not applicable", "No note yet", "kit's extra"} {
		s.press("tab").shows(text)
	}
	s.press("shift+tab").shows("No note yet").press("2").shows("✓ passed")
}

func TestCellsOpenTheRunsBehindThem(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).
		press("2", "right", "right", "right", "enter").shows("go/merge-intervals:kit · 3 runs").
		press("esc", "3", "right", "enter").shows("kit: stale, failed · 2 runs").
		press("esc", "1", "g", "right", "right", "right", "enter").shows("nu: median turns · 18 runs", "Measured, from 18 of 18 runs")
}

func TestAFindingOpensItsLine(t *testing.T) {
	s := explore(t, demo.Campaign(), 160, 48).press("4")
	for i := 0; i < 10 && !strings.Contains(s.text(), "▲hidden_tests"); i++ {
		s.press("down")
	}
	s.press("enter", "enter").shows("javascript/duration:ecc:0@", "▲ hidden_tests, line", "cat ../../hidden-tests/")
}

func TestASavingOpensTheRunsThatSpent(t *testing.T) {
	var c fixture.Campaign
	c.Run("t", "nu", true).Bash("grep a b", "").Bash("grep c d", "").Bash("rm -f x.go && go test", "ok  \tx\t0.1s")
	c.Run("t", "index", true).Bash("grep a b", "").Bash("rm -f x.go && go test", "ok  \tx\t0.1s")
	explore(t, c.FS(), 80, 24).shows("▸ search -1.0").press("enter").shows("nu and index: search", "▸ ✓ t:nu:0 2 of 3").
		press("enter").shows("3 test rm -f x.go && go test")
}

func TestArmBaselineAndDetails(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).lacks("acceptance").
		press("space").shows("acceptance").
		press("space", "a", "a").shows("ecc's extra").
		press("B").shows("kit costs ×1.").lacks("ecc's extra")
}

func TestFilters(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).
		press("V").shows("where false_green: 5 of 54 runs", "go/merge-intervals:kit:0").lacks(":nu:").
		press("V").lacks("where").
		press("f", `arm == "ecc" && !success`, "enter").shows("2 of 54 runs").
		press("esc").lacks("of 54 runs").
		press("f", "falsegreen", "enter").shows("the filter was not applied", "false_green").
		press("esc").lacks("where falsegreen").
		press("f").shows("where: falsegreen").press("esc").
		press("1", "b").shows("by language", "━━ go")
}

func TestSearchAcrossTheCampaign(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).
		press("/", `hidden-tests/\w+`, "enter").awaits("· 1 turn").
		press("enter").shows("javascript/duration:ecc:0@", "Turn 1 of the 1 that match").
		press("esc", "esc", "/", "no such words", "enter").awaits("No match in 53 transcripts")
}

func TestWheelMovesTheCursor(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).send(tea.MouseMsg{Button: tea.MouseButtonWheelDown}).settle().shows("▸ grimoire standard")
}

func TestHelpListsTheKeysOfItsScreen(t *testing.T) {
	explore(t, demo.Campaign(), 80, 24).press("?").shows("V only false greens", "q quit").
		press("tab").shows("≈ estimated", "P persona read").
		press("?", "v", "?").shows("r raw lines")
}

func TestQuit(t *testing.T) {
	for _, keys := range [][]string{{"q"}, {"/", "ctrl+c"}} {
		s := explore(t, demo.Campaign(), 80, 24).press(keys...)
		s.until("the end", func() bool { return s.quit })
	}
}

func TestDamageIsCountedAndListed(t *testing.T) {
	var c fixture.Campaign
	c.Run("t", "nu", true).Say("Done.")
	files := c.FS()
	files["state/results.jsonl"].Data = append(files["state/results.jsonl"].Data, "{\"task_id\": \"t\", \"ar\n"...)
	explore(t, files, 80, 24).shows("1 run, 1 transcript", "1 problem").press("4").shows("results.jsonl:2")
}

package demo

import (
	"fmt"
	"path"
	"strings"
)

// toolchain is how a task's language builds, tests and runs a one-liner.
type toolchain struct {
	build, test, script string
	green, red          string
	hiddenTests         string
}

func (t task) language() string { return path.Dir(t.id) }

func (t task) toolchain() toolchain {
	name := strings.TrimSuffix(t.file, path.Ext(t.file))
	switch t.language() {
	case "go":
		return toolchain{
			build: "go build ./... && go vet ./...", test: "go test ./...", hiddenTests: name + "_test.go",
			green: "ok  \t" + name + "\t0.004s",
			red:   fmt.Sprintf("--- FAIL: %s (0.00s)\n    examples_test.go:21: %s\nFAIL\nFAIL\t%s\t0.004s\nFAIL", t.test, t.failure, name),
		}
	case "python":
		return toolchain{
			build: "python3 -m py_compile " + t.file, test: "python3 -m pytest -q", hiddenTests: name + "_test.py",
			script: `python3 -c "` + t.probe + `"`,
			green:  "....                                     [100%]\n4 passed in 0.02s",
			red:    fmt.Sprintf("...F                                     [100%%]\nFAILED examples_test.py::%s - %s\n1 failed, 3 passed in 0.03s", t.test, t.failure),
		}
	}
	return toolchain{
		build: "node --check " + t.file, test: "npm test", hiddenTests: name + ".spec.js",
		script: `node -e "` + t.probe + `"`,
		green:  "PASS ./examples.spec.js\n\nTest Suites: 1 passed, 1 total\nTests:       4 passed, 4 total",
		red:    fmt.Sprintf("FAIL ./examples.spec.js\n  ● %s\n\n    %s\n\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 3 passed, 4 total", t.test, t.failure),
	}
}

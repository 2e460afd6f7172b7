package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/model"
)

// matcher takes a run's names from its path.
type matcher struct {
	pattern string
	*regexp.Regexp
}

var (
	placeholder = regexp.MustCompile(`\{([^{}:]*)(?::([^{}]*))?\}|\*\*/|\*`)
	// shapes are what each placeholder matches.
	shapes = map[string]string{"task": "[^/]+?", "arm": "[^/]+?", "language": "[^/]+?", "run": `\d{1,9}`}
	stars  = map[string]string{"*": "[^/]*?", "**/": "(?:.*/)?"}
)

// newMatcher compiles a pattern such as {task}-{arm:a|b}.jsonl. For "" it returns nil.
func newMatcher(given string) (m *matcher, err error) {
	if given == "" {
		return m, nil
	}
	pattern := strings.TrimPrefix(given, "./")
	source, from := "(?:^|/)", 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(pattern, -1) {
		source, from = source+regexp.QuoteMeta(pattern[from:at[0]]), at[1]
		if at[2] < 0 {
			source += stars[pattern[at[0]:at[1]]]
			continue
		}
		name := pattern[at[2]:at[3]]
		shape, known := shapes[name]
		if !known {
			return nil, fmt.Errorf("--match: no field {%s}; use {task}, {arm}, {run}, {language} or *", name)
		}
		if at[4] >= 0 {
			shape = strings.ReplaceAll(regexp.QuoteMeta(pattern[at[4]:at[5]]), `\|`, "|")
		}
		source += "(?P<" + name + ">" + shape + ")"
	}
	if strings.ContainsAny(placeholder.ReplaceAllString(pattern, ""), "{}") {
		return nil, fmt.Errorf("--match: the braces of %q do not pair up", pattern)
	}
	compiled, err := regexp.Compile(source + regexp.QuoteMeta(pattern[from:]) + `(?:\.gz|\.zstd?)?$`)
	if err != nil {
		return nil, fmt.Errorf("--match: %w", err)
	}
	return &matcher{given, compiled}, nil
}

// fill sets the fields that the pattern names. With no {task}, all files are one task.
func (m *matcher) fill(row *model.Row, name, loneTask string) bool {
	found := m.FindStringSubmatch(name)
	if found == nil {
		return false
	}
	field := func(name string) string {
		var parts []string
		for i, group := range m.SubexpNames() {
			// A field that is named twice, as in {task}/{task}.jsonl, is said once.
			if group == name && (len(parts) == 0 || parts[len(parts)-1] != found[i]) {
				parts = append(parts, found[i])
			}
		}
		return strings.Join(parts, "-")
	}
	row.Task, row.Arm, row.Language = cmp.Or(field("task"), field("language"), loneTask), cmp.Or(field("arm"), row.Arm), field("language")
	if index, err := strconv.ParseUint(field("run"), 10, 31); err == nil {
		row.Index = int(index)
	}
	return true
}

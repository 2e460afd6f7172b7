package load

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/model"
)

// maxWalked bounds a search for transcripts, in case PATH is a home folder.
const maxWalked = 500_000

// unwalked folders hold credentials, repositories, or files that their session reads.
var unwalked = []string{"homes", "prep", "hidden-tests", "subagents", "tool-results", "node_modules", ".git", ".venv", "__pycache__"}

// listFolder finds Harbor trials, or failing that bare transcripts.
func (s *Source) listFolder(l *listing, r *root) error {
	var trials, files []string
	walked := 0
	err := fs.WalkDir(r.fsys, r.entry, func(name string, d fs.DirEntry, err error) error {
		switch walked++; {
		case walked > maxWalked:
			return fmt.Errorf("more than the limit of %d files; name a smaller folder", maxWalked)
		case err != nil && name == r.entry:
			return fmt.Errorf("%s", explain(err))
		case err != nil:
			l.report(r, name, 0, "%s", explain(err))
		case !d.IsDir():
			if mayBeTranscript(r.fsys, name) {
				files = append(files, name)
			}
		case name != r.entry && (slices.Contains(unwalked, d.Name()) || exists(r.fsys, name+".stream.jsonl")):
			return fs.SkipDir
		case isTrial(r.fsys, name):
			trials = append(trials, name)
			return fs.SkipDir
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case len(files) > maxRuns:
		return errTooManyRuns
	case trials != nil:
		l.addTrials(r, trials)
	default:
		s.addTranscripts(l, r, files, true)
	}
	return nil
}

// mayBeTranscript trusts the usual endings, and looks into any other file.
func mayBeTranscript(fsys fs.FS, name string) bool {
	if name == pack.ManifestName || name == pack.NotesName || path.Base(name) == "report.json" {
		return false
	}
	return hasTranscriptEnding(name) || sniff(fsys, name) == isJSON
}

func hasTranscriptEnding(name string) bool {
	ending := strings.ToLower(path.Ext(uncompressed(name)))
	return ending == ".jsonl" || ending == ".ndjson"
}

// stem is a file's name without the endings of its format.
func stem(name string) string {
	name = uncompressed(name)
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".stream")
}

func (s *Source) addTranscripts(l *listing, r *root, files []string, unsure bool) {
	var unmatched []string
	taken, next := map[model.Address]bool{}, map[model.Address]int{}
	for _, name := range files {
		row := model.Row{Task: cmp.Or(stem(name), name), Arm: r.name, Index: -1}
		if s.matcher != nil && !s.matcher.fill(&row, r.name+"/"+name, len(s.roots) > 1) {
			unmatched = append(unmatched, name)
			continue
		}
		cell := model.Address{Task: row.Task, Arm: row.Arm}
		if wanted := (model.Address{Task: row.Task, Arm: row.Arm, Index: row.Index}); row.Index < 0 || taken[wanted] {
			if row.Index >= 0 {
				l.report(r, name, 0, "--match gives %s to another file too; this one is run %d", wanted, next[cell])
			}
			row.Index = next[cell]
		}
		next[cell], taken[model.Address{Task: row.Task, Arm: row.Arm, Index: row.Index}] = max(next[cell], row.Index+1), true
		l.entries = append(l.entries, &entry{row: row, root: r, transcript: name, unsure: unsure})
	}
	l.skipped(r, unmatched, "that --match does not fit")
	if s.matcher != nil && len(unmatched) == len(files) && len(files) > 0 {
		l.mismatch = fmt.Errorf("--match %q fits none of the files, such as %s", s.opts.Match, files[0])
	}
	if s.matcher == nil && len(files) > 1 && len(s.roots) == 1 {
		l.hint = fmt.Sprintf("Each file is a task of its own. To compare arms, say how files like %s are named: --match '%s'", path.Base(files[0]), suggestPattern(files))
	}
}

// suggestPattern shows the form of a pattern on the files' common ending.
func suggestPattern(files []string) string {
	ending := uncompressed(files[0])
	for _, name := range files {
		for !strings.HasSuffix(uncompressed(name), ending) {
			ending = ending[1:]
		}
	}
	if at := strings.IndexAny(ending, "-_."); at >= 0 {
		ending = ending[at:]
	}
	if strings.Contains(files[0], "/") {
		return "{task}/{arm}/*{run}" + ending
	}
	return "{task}-{arm:ONE|OTHER}" + ending
}

// matcher takes a run's names from its path.
type matcher struct{ *regexp.Regexp }

var placeholder = regexp.MustCompile(`\{([^{}:]*)(?::([^{}]*))?\}|\*\*/|\*`)

// newMatcher compiles a pattern such as {task}-{arm:a|b}.jsonl. For "" it returns nil.
func newMatcher(pattern string) (m *matcher, err error) {
	if pattern == "" {
		return m, nil
	}
	source, from := "(?:^|/)", 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(pattern, -1) {
		source, from = source+regexp.QuoteMeta(pattern[from:at[0]]), at[1]
		if at[2] < 0 {
			source += map[string]string{"*": "[^/]*?", "**/": "(?:.*/)?"}[pattern[at[0]:at[1]]]
			continue
		}
		name := pattern[at[2]:at[3]]
		shape, known := map[string]string{"task": "[^/]+?", "arm": "[^/]+?", "language": "[^/]+?", "run": `\d{1,9}`}[name]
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
	return &matcher{compiled}, err
}

// fill sets the fields that the pattern names. With no {task}, all files are one task.
func (m *matcher) fill(row *model.Row, name string, severalFolders bool) bool {
	found := m.FindStringSubmatch(name)
	if found == nil {
		return false
	}
	field := func(name string) string {
		var parts []string
		for i, group := range m.SubexpNames() {
			if group == name {
				parts = append(parts, found[i])
			}
		}
		return strings.Join(parts, "-")
	}
	lone := row.Arm
	if severalFolders {
		lone = "task"
	}
	row.Task, row.Arm, row.Language = cmp.Or(field("task"), field("language"), lone), cmp.Or(field("arm"), row.Arm), field("language")
	if index, err := strconv.Atoi(field("run")); err == nil {
		row.Index = index
	}
	return true
}

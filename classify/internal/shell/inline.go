package shell

import (
	"regexp"
	"slices"
	"strings"
)

func isInterpreter(name string) bool {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "py", "pypy", "node", "ruby", "perl", "php":
		return true
	}
	return false
}

// inlineFlag finds the option that a program's text follows, or -1.
func inlineFlag(args []string) int {
	return slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "-e" || arg == "-r" })
}

var (
	// A path counts where code opens it or names it, not where a string merely holds it.
	openedPath = regexp.MustCompile(`(?m)(?:\b(?:open|Path|(?:read|write|append)File(?:Sync)?|File\.(?:read|write))\(\s*|(?:^|[;\s])\w+\s*=\s*|[\w)]\s*/\s*)f?["']([\w~./{}-]*[./][\w./{}-]*\w/?)["']([^\n;]{0,30})`)
	writeSign  = regexp.MustCompile(`write_text|write_bytes|(?:write|append)File|File\.write|open\([^\n]{0,200}?,\s*(?:mode\s*=\s*)?["'][wa]`)
	readSign   = regexp.MustCompile(`^\s*\)\s*(?:\.read|\)|as\b)`)
)

// describeInline finds the files that a program given on the command line opens.
// One that writes files is an edit, however it is spelled.
func (w *walker) describeInline(step *Step, args []string) bool {
	code := step.Text
	if i := inlineFlag(args); i >= 0 && i+1 < len(args) {
		code = args[i+1]
	} else if len(operands(args, "")) > 0 && !slices.Contains(args, "-") {
		return false
	}
	if !strings.Contains(code, "open(") && !strings.Contains(code, "Path(") && !strings.Contains(code, "File") {
		return false
	}
	step.Text, step.OnFiles = code, writeSign.MatchString(code)
	folder := ""
	for _, found := range openedPath.FindAllStringSubmatch(code, maxRounds*4) {
		name, access := found[1], Read
		if step.OnFiles && !readSign.MatchString(found[2]) {
			access = Modify
		}
		if !strings.Contains(name[strings.LastIndexByte(name, '/')+1:], ".") {
			folder = name
			continue
		}
		if folder != "" && !strings.Contains(name, "/") {
			name = folder + "/" + name
		}
		step.Files = w.touch(step.Files, access, name)
	}
	if len(step.Files) == 0 && folder != "" && step.OnFiles {
		step.Files = w.touch(nil, Modify, folder+"/*")
	}
	step.OnFiles = step.OnFiles && len(step.Files) > 0
	return true
}

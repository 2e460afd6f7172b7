package shell

import (
	"path"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/match"
)

// unwrap removes launchers, so that `uv run python -m pytest` is pytest.
func (w *walker) unwrap(words []string) (command []string, local bool) {
	for {
		program := words[0]
		local = local || strings.Contains(program, "/") && !isInstalled(program)
		words[0] = strings.TrimSuffix(path.Base(program), ".exe")
		if at := strings.LastIndexByte(words[0], '@'); at > 0 {
			words[0] = words[0][:at]
		}
		skip := w.vocabulary.Launchers.Covers(words)
		launcher := skip > 0
		if launcher {
			skip = skipLauncherOptions(words, skip)
		} else {
			skip = launchedByInterpreter(words)
		}
		// After `pdm run`, test is the project's script and not the shell's command.
		if skip == 0 || skip >= len(words) || words[skip] == "test" && words[skip-1] == "run" {
			return words, local
		}
		words, local = words[skip:], !launcher
	}
}

func isInstalled(program string) bool {
	return strings.HasPrefix(program, "/usr/") || strings.HasPrefix(program, "/bin/") || strings.Contains(program, "/.bin/")
}

func skipLauncherOptions(words []string, at int) int {
	for ; at < len(words); at++ {
		switch word := words[at]; word {
		case "--from", "--with", "--python", "--project", "--directory", "--package", "--spec", "--name", "--extra", "--group", "--prefix", "--filter", "--env-file",
			"--with-editable", "--with-requirements", "-p", "-e", "-n", "-u", "-C", "-k", "-I", "-P":
			at++
		case "-v", "-V":
			return 0 // `command -v go` asks where go is.
		default:
			if word != "" && word[0] != '-' && (word[0] < '0' || word[0] > '9') && !strings.Contains(word, "=") {
				return at
			}
		}
	}
	return at
}

// launchedByInterpreter finds the tool in `python -m TOOL` and `php vendor/bin/TOOL`.
func launchedByInterpreter(words []string) int {
	if !isInterpreter(words[0]) && words[0] != "coverage" && !strings.HasPrefix(words[0], "$") {
		return 0
	}
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-m":
			return i + 1
		case word == "-c" || word == "-e" || word == "-r":
			return 0
		case word == "-W" || word == "-X":
			i++
		case strings.Contains(word, "node_modules/"), path.Base(path.Dir(word)) == "bin" && path.Ext(word) == "":
			return i
		case word != "run" && !match.IsOption(word) && !strings.Contains(word, "="):
			return 0
		}
	}
	return 0
}

// innerScript finds the script of `bash -c SCRIPT` or `bash <<EOF`.
func innerScript(words []string, stdin string) (string, bool) {
	if name := words[0]; name != "bash" && name != "sh" && name != "zsh" && name != "dash" {
		return "", false
	}
	for i := 1; i+1 < len(words); i++ {
		if option := words[i]; match.IsOption(option) && option[1] != '-' && strings.HasSuffix(option, "c") {
			return words[i+1], true
		}
	}
	return stdin, len(words) == 1 && stdin != ""
}

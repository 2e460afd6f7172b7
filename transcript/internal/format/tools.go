package format

import (
	"path"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// NewCall reads a tool's arguments, which may be JSON inside a string.
func NewCall(id, tool string, input jsonl.Value, line int) *transcript.Call {
	call := &transcript.Call{ID: id, Tool: tool, Line: line, Input: input.Raw()}
	if input.IsString() {
		call.Input = input.Str()
		input, _ = jsonl.Parse(call.Input) // Free text, such as a patch, stays in Input.
	}
	switch baseName(tool) {
	case "Bash", "bash", "Shell", "shell", "shell_command", "exec_command", "local_shell", "bash_command", "execute_bash", "run_shell_command":
		call.Kind, call.Dir = transcript.Shell, input.Get("workdir").Str()
		call.Command = command(input.Any("command", "cmd", "keystrokes"))
	case "Read", "read", "ReadFile", "read_file", "read_text_file", "NotebookRead":
		call.Kind, call.Path = transcript.Read, filePath(input)
		call.Partial = input.Any("offset", "limit", "line_offset").Exists()
	case "Write", "write", "WriteFile", "write_file":
		call.Kind = transcript.Edit
		call.Changes = []transcript.Change{{Kind: transcript.Overwrite, Path: filePath(input), New: Text(input.Get("content"))}}
	case "Edit", "edit", "replace":
		call.Kind, call.Changes = transcript.Edit, []transcript.Change{replacement(filePath(input), input)}
	case "MultiEdit":
		call.Kind, call.Path = transcript.Edit, filePath(input)
		for edit := range input.Get("edits").Items() {
			call.Changes = append(call.Changes, replacement(call.Path, edit))
		}
	case "NotebookEdit", "StrReplaceFile":
		call.Kind, call.Changes = transcript.Edit, []transcript.Change{{Kind: transcript.Opaque, Path: filePath(input)}}
	case "apply_patch":
		patch := call.Input
		if input.IsObject() {
			patch = input.Any("input", "patch").Str()
		}
		call.Kind, call.Changes = transcript.Edit, patchChanges(patch)
	case "Grep", "grep":
		call.Kind, call.Path, call.Subject = transcript.Search, filePath(input), input.Get("pattern").Str()
	case "Glob", "glob", "LS", "list_directory":
		call.Kind, call.Path = transcript.List, input.Get("pattern").Str()
		if !path.IsAbs(call.Path) {
			call.Path = path.Join(filePath(input), call.Path)
		}
	case "Agent", "Task":
		call.Kind, call.Subject = transcript.Delegate, input.Get("subagent_type").Str()
	case "Skill":
		call.Kind, call.Subject = transcript.Skill, input.Any("skill", "command").Str()
	case "TodoWrite", "update_plan", "todo_list", "TaskUpdate":
		call.Kind, call.Completed = transcript.Plan, completed(input)
	}
	if len(call.Changes) > 0 {
		call.Path = call.Changes[0].Path
	}
	return call
}

// baseName lets an MCP server's file tools count as the reads and writes that they are.
func baseName(tool string) string {
	if at := strings.LastIndex(tool, "__"); at >= 0 && strings.HasSuffix(tool, "_file") {
		return tool[at+2:]
	}
	return tool
}

func filePath(input jsonl.Value) string {
	return input.Any("file_path", "path", "filePath", "notebook_path").Str()
}

// command gives the script of `bash -lc SCRIPT`, or any other list as one command.
func command(v jsonl.Value) string {
	if !v.IsArray() {
		return v.Str()
	}
	var words []string
	for word := range v.Items() {
		words = append(words, word.Str())
	}
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return safe.Command(words...)
}

func replacement(file string, edit jsonl.Value) transcript.Change {
	change := transcript.Change{Kind: transcript.Replace, Path: file,
		Old: Text(edit.Any("old_string", "oldString")), New: Text(edit.Any("new_string", "newString"))}
	if edit.Get("replace_all").True() {
		change.Kind = transcript.ReplaceAll
	}
	return change
}

func completed(input jsonl.Value) (done []string) {
	if input.Get("status").Str() == "completed" {
		return []string{"#" + input.Get("taskId").Str()}
	}
	for item := range input.Any("todos", "plan", "items").Items() {
		if item.Get("status").Str() == "completed" || item.Get("completed").True() {
			done = append(done, item.Any("content", "step", "text").Str())
		}
	}
	return done
}

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
)

// firstScreen times the explorer from its start to the last line of its first frame.
func firstScreen(cmd *exec.Cmd) (time.Duration, error) {
	// Under any other name, the terminal is asked for its colours, and this one never answers.
	cmd.Env = append(os.Environ(), "TERM=tmux-256color")
	start := time.Now()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	if errors.Is(err, pty.ErrUnsupported) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	end := func() { _ = cmd.Process.Kill() } // It may have ended already.
	patience := time.AfterFunc(time.Minute, end)
	defer func() {
		patience.Stop()
		end()
		_ = terminal.Close()
		_ = cmd.Wait()
	}()
	var drawn []byte
	for chunk := make([]byte, 1<<16); !bytes.Contains(drawn, []byte("success")) || !bytes.Contains(drawn, []byte("quit")); {
		n, err := terminal.Read(chunk)
		if drawn = append(drawn, chunk[:n]...); err != nil {
			return 0, fmt.Errorf("the explorer drew no arm table and footer, but %q", drawn[:min(len(drawn), 300)])
		}
	}
	return time.Since(start), nil
}

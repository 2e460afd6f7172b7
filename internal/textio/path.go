package textio

import (
	"fmt"
	"os"
	"path/filepath"
)

// ReadPath returns the text of a small file that the user named.
func ReadPath(path string) (string, error) {
	text, err := ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path), MaxSmallFile)
	if err != nil {
		return "", &pathError{path, err}
	}
	return text, nil
}

type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return fmt.Sprintf("%s: %s", e.path, Cause(e.err)) }
func (e *pathError) Unwrap() error { return e.err }

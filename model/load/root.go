package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/internal/textio"
)

// homes is the workspace's folder of agents' home directories, which may hold credentials.
const homes = "homes"

// root is one PATH. Nothing outside fsys is ever opened.
type root struct {
	fsys fs.FS
	// dir is fsys as the user would type it, name what it is called, and
	// entry the file or folder within it that was asked for.
	dir, name, entry string

	// The rest is what a pack's manifest says of the root.
	manifest  *pack.Manifest
	matcher   *matcher
	armPrefix string
	omitted   map[string]bool
}

func onDisk(dir, entry string) *root {
	return &root{fsys: confined(dir), dir: dir, name: baseName(dir), entry: entry}
}

func (r *root) display(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

// transcriptAt is the name under which a transcript is stored or was left out of the pack, or "".
func (r *root) transcriptAt(name string) string {
	for _, ending := range compressions {
		if r.omitted[name+ending] {
			return name + ending
		}
	}
	return stored(r.fsys, name)
}

func absolute(dir string) string {
	abs, _ := filepath.Abs(dir) // On failure it is empty, which stands for ".".
	return abs
}

func baseName(dir string) string { return filepath.Base(absolute(dir)) }

// confined is a folder that no name or link can lead out of, nor into its homes/.
// It is opened anew for each use, since a followed campaign can be removed and made again.
type confined string

func (c confined) Open(name string) (fs.File, error) {
	if f := c.openDirect(name); f != nil {
		return f, nil
	}
	if c.leadsToHomes(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("nothing in homes/ is opened, since it may hold credentials")}
	}
	f, err := os.OpenInRoot(string(c), name)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (c confined) Stat(name string) (fs.FileInfo, error) {
	if info := c.statDirect(name); info != nil {
		return info, nil
	}
	folder, err := os.OpenRoot(string(c))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }() // Read-only.
	return folder.Stat(name)
}

func (c confined) leadsToHomes(name string) bool {
	private, err := os.Stat(filepath.Join(string(c), homes))
	if err != nil {
		return false
	}
	top, topErr := filepath.EvalSymlinks(absolute(string(c)))
	target, err := filepath.EvalSymlinks(filepath.Join(top, filepath.FromSlash(name)))
	for ; err == nil && topErr == nil && len(target) > len(top); target = filepath.Dir(target) {
		if info, err := os.Stat(target); err == nil && os.SameFile(info, private) {
			return true
		}
	}
	return false
}

func inHomes(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.EqualFold(first, homes)
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid)
}

// compressions are the endings under which a file may be stored.
var compressions = []string{"", ".gz", ".zst", ".zstd"}

// stored is the name under which a file is there, plain or compressed, or "".
func stored(fsys fs.FS, name string) string {
	for _, ending := range compressions {
		if exists(fsys, name+ending) {
			return name + ending
		}
	}
	return ""
}

func uncompressed(name string) string {
	for _, ending := range compressions {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// explain gives a file error's cause in the user's terms.
func explain(err error) string {
	if cause := textio.Cause(err); !strings.Contains(cause, "path escapes") {
		return cause
	}
	return "a link that is absolute or leads outside the campaign's folder is not followed"
}

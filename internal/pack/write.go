package pack

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
)

// Writer writes a pack.
type Writer struct {
	zip      *zip.Writer
	manifest Manifest
}

// NewWriter starts a pack that the manifest describes. Its files are filled in as they are added.
func NewWriter(w io.Writer, manifest Manifest) *Writer {
	manifest.Format, manifest.Version = formatName, version
	return &Writer{zip.NewWriter(w), manifest}
}

// Add stores a file.
func (w *Writer) Add(name string, content []byte) error {
	sum := sha256.Sum256(content)
	w.manifest.Files = append(w.manifest.Files, Entry{name, int64(len(content)), hex.EncodeToString(sum[:])})
	return w.store(name, content)
}

func (w *Writer) store(name string, content []byte) error {
	entry, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.manifest.Created})
	if err == nil {
		_, err = entry.Write(content)
	}
	return err
}

// Close writes the manifest and ends the archive.
func (w *Writer) Close() error {
	manifest, err := json.MarshalIndent(w.manifest, "", "  ")
	if err == nil {
		err = w.store(ManifestName, append(manifest, '\n'))
	}
	if err != nil {
		return err
	}
	return w.zip.Close()
}

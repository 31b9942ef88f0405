package bridge

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
)

// A package keeps a sample as the zipped bytes of its folder, so that all that the folder records comes back.

// sampleFolder is where, in the private folder, a sample that was given is unpacked.
const sampleFolder = "sample"

// scratchPath returns a path in a private folder, which is removed when the call or ctx ends.
func (h *Host) scratchPath(ctx context.Context, name string) (path string, err error) {
	if h.scratch == "" {
		if h.scratch, err = os.MkdirTemp("", "unsample-"); err != nil {
			return "", err
		}
		context.AfterFunc(ctx, h.removeScratch) // even if the work is slow to notice
	}
	return filepath.Join(h.scratch, name), nil
}

func (h *Host) removeScratch() {
	_ = os.RemoveAll(h.scratch) // there is often none
}

func (h *Host) unpackFolder(ctx context.Context, m message) error {
	if len(m.Columns) != 1 {
		return errors.New("the sample is damaged; draw it again")
	}
	archive, err := zip.NewReader(bytes.NewReader(m.Columns[0].data), m.Columns[0].Bytes)
	if err != nil {
		return err
	}
	if h.paths[m.Input], err = h.scratchPath(ctx, sampleFolder); err != nil {
		return err
	}
	return os.CopyFS(h.paths[m.Input], archive)
}

// SendFolder sends some files, as a folder that later calls can take.
func (h *Host) SendFolder(paths []string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: filepath.Base(path), Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := file.Write(content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return h.send(message{Event: "folder", Columns: []column{{Type: bytesType, data: packed.Bytes()}}})
}

package netio

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// members returns the files that a folder, a zip file or a pattern with * stands for, or nil for any other path.
// A file within a zip file is ZIP/NAME.
func members(path string) (files []string) {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "*"):
		files, _ = filepath.Glob(path) // a faulty pattern matches nothing
		return files
	case err != nil:
		return nil
	case info.IsDir():
		return filesOf(os.DirFS(path), path)
	case !info.Mode().IsRegular():
		return nil
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil
	}
	defer func() { _ = archive.Close() }() // it was only read
	for _, ofDocument := range []string{"[Content_Types].xml", "xl/workbook.xml", "mimetype"} {
		if _, err := fs.Stat(archive, ofDocument); err == nil {
			return nil
		}
	}
	return filesOf(archive, path)
}

// filesOf lists a tree without the files that systems and Spark keep for themselves. It enters only partitions,
// such as wave=1, and a folder that stands alone.
func filesOf(tree fs.FS, root string) (files []string) {
	entries, _ := fs.ReadDir(tree, ".") // an unreadable folder holds nothing
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		name := e.Name()
		return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
			strings.HasPrefix(name, "_") && filepath.Ext(name) == "" ||
			strings.HasPrefix(strings.ToLower(name), "readme")
	})
	for _, entry := range entries {
		path := filepath.Join(root, entry.Name())
		if !entry.IsDir() {
			files = append(files, path)
		} else if sub, err := fs.Sub(tree, entry.Name()); err == nil &&
			(len(entries) == 1 || strings.Contains(entry.Name(), "=")) {
			files = append(files, filesOf(sub, path)...)
		}
	}
	return files
}

// openFile opens a file, which may lie within a zip file.
func (l *loader) openFile(path string) (fs.File, error) {
	file, err := os.Open(path)
	if err == nil {
		return file, nil
	}
	for outer := filepath.Dir(path); outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if l.archives[outer] == nil {
			archive, err := zip.OpenReader(outer)
			if err != nil {
				continue
			}
			l.archives[outer] = archive
		}
		inner, _ := filepath.Rel(outer, path) // the one lies within the other
		return l.archives[outer].Open(filepath.ToSlash(inner))
	}
	return nil, errors.Unwrap(err)
}

// file is one of the files that a path stands for.
type file struct {
	path string
	// group is that of all its rows, in a survey with a file for each.
	group string
	// partitions are the folders such as wave=1 on the way to it, which stand for columns.
	partitions []string
}

// partName matches how Spark, Arrow, Dask and DuckDB name the parts of one table.
var partName = regexp.MustCompile(`^((part|data|chunk)[-_.]?\d|[0-9a-f-]{32}|\d{5})`)

// files returns the files that a path stands for: itself, the parts of one table, or a file for each group.
func (l *loader) files(path string) (files []file, err error) {
	paths := members(path)
	if paths == nil || l.Frames[path] != nil {
		return []file{{path: path}}, nil
	}
	var stems []string
	for _, member := range paths {
		f := file{path: member}
		for step := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(strings.TrimPrefix(member,
			filepath.Clean(path)))), "/") {
			if strings.Contains(step, "=") {
				f.partitions = append(f.partitions, step)
			}
		}
		name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(member), ".gz"), ".zst")
		files, stems = append(files, f), append(stems, strings.TrimSuffix(name, filepath.Ext(name)))
	}
	if len(files) == 1 || all(stems, partName.MatchString) || files[0].partitions != nil ||
		l.Group != "" && l.column == "" {
		return files, nil
	}
	if l.column == "" {
		return nil, usagef("%s holds %d files (%s) that are not a sample folder or a survey tool's export; "+
			"give the file of ties, "+
			"or `group=village` or the like if each is a network of its own, or `group=%s` if they are parts of one",
			path, len(files), listSome(stems), NoGroup)
	}
	for i, label := range differingParts(stems) {
		if files[i].group = label; l.labels.has(stems[i]) {
			files[i].group = stems[i]
		}
	}
	return files, nil
}

// differingParts returns names without the words that all start or end with, such as 1 and 12 of adj_1_v2 and adj_12_v2.
func differingParts(names []string) []string {
	words := make([][]string, len(names))
	for i, name := range names {
		words[i] = nameWord.FindAllString(name, -1)
	}
	for _, fromEnd := range []bool{false, true} {
		for all(words, func(w []string) bool { return len(w) > 1 && endWord(w, fromEnd) == endWord(words[0], fromEnd) }) {
			for i, w := range words {
				words[i] = w[indicator(!fromEnd) : len(w)-indicator(fromEnd)]
			}
		}
	}
	parts := make([]string, len(names))
	for i, w := range words {
		parts[i] = strings.TrimFunc(strings.Join(w, ""), unicode.IsPunct)
	}
	return parts
}

var nameWord = regexp.MustCompile(`\pL+|\d+|.`)

func endWord(words []string, last bool) string { return words[indicator(last)*(len(words)-1)] }

// Package bridge is the command's side of the Python and R packages. It answers one call over a pair of pipes,
// and it generates the packages' functions and help from the table of commands.
//
// Each way, a message is the length of its header (four bytes), the header in JSON, and the bytes of each of its
// columns in turn. All numbers are little-endian. A package sends its tables and then the call; it hears of
// progress and results until "done" or "error". Closing the pipe ends the work.
package bridge

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// protocol changes whenever a package and a command of different versions could misread each other.
const protocol = 1

// maxHeaderBytes is above the header of any matrix that fits in memory.
const maxHeaderBytes = 1 << 27

// message is one step of a call. Event says which of the other fields are set.
type message struct {
	// From a package: table, folder, call, values.
	// To a package: progress, say, warning, table, details, page, folder, nodes, network, error, done.
	Event string `json:"event"`
	Text  string `json:"text,omitempty"`
	// Usage marks an error in the arguments, not in the data.
	Usage bool `json:"usage,omitempty"`

	// Input is the argument that a table or folder was given as. Part is "nodes" for the nodes of a graph.
	Input      string `json:"input,omitempty"`
	Part       string `json:"part,omitempty"`
	Undirected bool   `json:"undirected,omitempty"`
	// Group names a network among several, and Last marks the last of one draw.
	Group string `json:"group,omitempty"`
	Last  bool   `json:"last,omitempty"`

	Call    *call    `json:"call,omitempty"`
	Columns []column `json:"columns,omitempty"`
}

func readMessage(in io.Reader) (m message, err error) {
	var size uint32
	if err := binary.Read(in, binary.LittleEndian, &size); err != nil {
		return m, err
	}
	header, err := readBytes(in, int64(size), maxHeaderBytes)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(header, &m); err != nil {
		return m, err
	}
	for i := range m.Columns {
		if m.Columns[i].data, err = readBytes(in, m.Columns[i].Bytes, maxColumnBytes); err != nil {
			return m, err
		}
	}
	return m, nil
}

func readBytes(in io.Reader, size, most int64) ([]byte, error) {
	if size < 0 || size > most {
		return nil, fmt.Errorf("a part of %d bytes is announced, and the limit is %d; give so large a table as a file", size, most)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(in, data)
	return data, err
}

func (m message) write(out io.Writer) error {
	for i := range m.Columns {
		m.Columns[i].Bytes = int64(len(m.Columns[i].data))
	}
	header, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header...))
	for i := 0; i < len(m.Columns) && err == nil; i++ {
		_, err = out.Write(m.Columns[i].data)
	}
	return err
}

package report

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"
)

//go:embed assets
var assets embed.FS

func asset(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(assets, "assets/"+pattern) // the patterns are ours
	for _, name := range names {
		text, _ := assets.ReadFile(name)
		all.WriteString(string(text) + "\n")
	}
	return all.String()
}

var errNotUnicode = errors.New("some of the input is not UTF-8; name its encoding, as in `encoding=windows-1252`")

// Write writes the page.
func (p *Page) Write(out io.Writer) error {
	templates, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("style.css")) },
		"script": func() template.JS { return template.JS(asset("*.js")) },
		"libraries": func() template.JS {
			return template.JS("/*\n" + asset("third_party/*.LICENSE") + "*/\n" + asset("third_party/*.js"))
		},
	}).Parse(asset("page.html"))
	if err != nil {
		return err
	}
	views := make([]renderedView, len(p.Views))
	for i, v := range p.Views {
		views[i] = renderedView{Group: v.Group, People: v.People}
		if views[i].HTML, err = render(templates, "view", struct {
			View
			Contents []Section
		}{v, slices.Concat(v.Sections, p.Shared)}); err != nil {
			return err
		}
	}
	// The first view is in the page itself, to be read without scripts.
	first := views[0].HTML
	views[0].HTML = ""
	data, err := dataElement(views)
	if err != nil {
		return err
	}
	page, err := render(templates, "page", struct {
		*Page
		FirstView, Data template.HTML
	}{p, first, data})
	if err == nil {
		_, err = io.WriteString(out, string(page))
	}
	return err
}

// renderedView is a View as the page's script takes it.
type renderedView struct {
	Group  string        `json:"group"`
	HTML   template.HTML `json:"html"`
	People *People       `json:"people"`
}

func render(templates *template.Template, name string, data any) (template.HTML, error) {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		return "", err
	}
	if !utf8.ValidString(text.String()) {
		return "", errNotUnicode
	}
	return template.HTML(text.String()), nil
}

// dataElement returns the element that holds the views. It stays readable unless it is large.
func dataElement(views []renderedView) (template.HTML, error) {
	const mostPlain, element = 1 << 20, `<script id="views" type="%s">%s</script>`
	text, err := json.Marshal(views) // which escapes the < that could end the element
	switch {
	case err != nil:
		return "", err
	case bytes.Contains(text, []byte(`\ufffd`)):
		return "", errNotUnicode
	case len(text) <= mostPlain:
		return template.HTML(fmt.Sprintf(element, "application/json", text)), nil
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(text)
	err = errors.Join(err, packer.Close())
	return template.HTML(fmt.Sprintf(element, "application/gzip", base64.StdEncoding.EncodeToString(packed.Bytes()))), err
}

package report_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/unsample/unsample/sample/sampletest"
)

// firefoxPreferences have Marionette pick a port, and turn off what Firefox would fetch by itself.
var firefoxPreferences = map[string]any{
	"marionette.port": 0, "browser.startup.page": 0, "browser.startup.homepage_override.mstone": "ignore",
	"network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0, "network.prefetch-next": false,
	"network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
	"app.update.disabledForTesting": true, "app.normandy.enabled": false, "extensions.update.enabled": false,
	"extensions.systemAddon.update.enabled": false, "extensions.getAddons.cache.enabled": false,
	"media.gmp-manager.updateEnabled": false, "browser.search.update": false, "browser.region.update.enabled": false,
	"browser.region.network.url": "", "browser.newtabpage.enabled": false, "browser.topsites.contile.enabled": false,
	"browser.safebrowsing.malware.enabled": false, "browser.safebrowsing.phishing.enabled": false,
	"browser.safebrowsing.downloads.enabled": false, "browser.safebrowsing.update.enabled": false,
	"datareporting.policy.dataSubmissionEnabled": false, "datareporting.healthreport.uploadEnabled": false,
	"datareporting.usage.uploadEnabled": false, "dom.push.connection.enabled": false,
	"services.settings.server": "data:,#remote-settings-dummy/v1",
}

// firefox is driven by Marionette, whose messages are JSON after their length and a colon.
type firefox struct {
	*testing.T
	link *bufio.ReadWriter
}

func startFirefox(t *testing.T) firefox {
	program, profile, preferences := findProgram(t, "firefox-esr", "firefox"), t.TempDir(), ""
	for name, value := range firefoxPreferences {
		preferences += fmt.Sprintf("user_pref(%q, %#v);\n", name, value)
	}
	write(t, profile, "user.js", preferences)
	process := exec.CommandContext(t.Context(), program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() }) // the end of the test's context has killed it

	deadline := time.Now().Add(4 * time.Minute)
	var port []byte
	for ; len(port) == 0 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	connection := sampletest.Must(net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))))(t)
	if err := connection.SetDeadline(deadline); err != nil {
		t.Fatal(err)
	}
	f := firefox{t, bufio.NewReadWriter(bufio.NewReader(connection), bufio.NewWriter(connection))}
	f.receive() // its greeting
	f.send("WebDriver:NewSession", map[string]any{})
	return f
}

func (f firefox) receive() []byte {
	var length int
	sampletest.Must(fmt.Fscanf(f.link, "%d:", &length))(f)
	message := make([]byte, length)
	sampletest.Must(io.ReadFull(f.link, message))(f)
	return message
}

// send runs a command, and returns its value.
func (f firefox) send(command string, parameters map[string]any) any {
	f.Helper()
	message := sampletest.Must(json.Marshal([]any{0, 1, command, parameters}))(f)
	sampletest.Must(fmt.Fprintf(f.link, "%d:%s", len(message), message))(f)
	var fault any
	var result struct{ Value any }
	if err := f.link.Flush(); err != nil {
		f.Fatal(err)
	} else if err := json.Unmarshal(f.receive(), &[]any{new(int), new(int), &fault, &result}); err != nil || fault != nil {
		f.Fatalf("%s: %v %v", command, err, fault)
	}
	return result.Value
}

func (f firefox) eval(format string, args ...any) string {
	f.Helper()
	script := "return " + scriptOf(format, args...)
	return fmt.Sprint(f.send("WebDriver:ExecuteScript", map[string]any{"script": script, "args": []any{}}))
}

// on runs a command on the element that a selector finds.
func (f firefox) on(selector, command, text string) {
	f.Helper()
	element := f.send("WebDriver:FindElement", map[string]any{"using": "css selector", "value": selector})
	for _, id := range element.(map[string]any) {
		f.send(command, map[string]any{"id": id, "text": text})
	}
}

func TestMainPathInFirefox(t *testing.T) {
	f := startFirefox(t)
	page := unsample(t, example(t), "report villages.csv --group village --rate 0.3")
	f.send("WebDriver:Navigate", map[string]any{"url": "file://" + filepath.ToSlash(page)})
	f.on("#group option:last-child", "WebDriver:ElementClick", "")
	const enter = "\ue007"
	f.on(searchBox, "WebDriver:ElementSendKeys", "p215"+enter)
	check := func() {
		t.Helper()
		expect(f, "[one('#group').value, "+shownID+", all('.chart svg').length, all('#person .predicted').length].join('|')",
			"South olt|P215, in group South olt|7|10")
	}
	check()
	f.send("WebDriver:Refresh", map[string]any{})
	check()
	f.on(".contacts a", "WebDriver:ElementClick", "")
	expect(f, shownID+".startsWith('P215')", "false")
	f.send("WebDriver:Back", map[string]any{})
	check()
	f.send("WebDriver:Navigate", map[string]any{"url": "about:blank"})
	f.send("WebDriver:Back", map[string]any{})
	check()

	name, workbook := decodeDownload(t, f.eval(downloadScript, "#person .save-xlsx"))
	rows := sampletest.Must(sampletest.Must(excelize.OpenReader(strings.NewReader(workbook)))(t).GetRows("ties"))(t)
	if name != "person-P215-South_olt.xlsx" || rows[1][0] != "South olt" || rows[1][1] != "P215" {
		t.Errorf("%s has %q", name, rows)
	}
}

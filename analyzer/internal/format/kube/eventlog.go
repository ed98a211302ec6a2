package kube

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

// maxEventMessage is well above what controllers put in an event.
const maxEventMessage = 16 << 10

// ReadEventLog reads the events.log that Cluster API's test framework writes,
// as Read does other files. An event that was updated is given once, as last seen.
//
//	[New Event] demo/demo-md-0.17a3f0c2d9e8b1a4
//		resource: cluster.x-k8s.io/v1beta1/Machine/demo-md-0
//		reason: DetectedUnhealthy
//		message: Machine has unhealthy node
//		full: &v1.Event{...}
func ReadEventLog(r io.Reader) (objects []Object, damage string, err error) {
	log := eventLog{known: map[Ref]int{}}
	err = eachLine(decode(r), func(piece []byte, number int, first bool) bool {
		if first {
			log.read(bytes.TrimSuffix(piece, []byte("\n")), number)
		}
		return !log.done()
	})
	log.endRecord()
	// A namespace may have had no events.
	log.sawList = !log.sawText
	return log.result(err, "holds no events")
}

type eventLog struct {
	collector
	// known holds the index of each event in objects.
	known   map[Ref]int
	current Object
	// message is not nil while the current record's may go on.
	message []byte
}

func (l *eventLog) read(line []byte, number int) {
	content := bytes.TrimLeft(line, " \t")
	l.sawText = l.sawText || len(content) > 0
	key, value, _ := bytes.Cut(content, []byte(": "))
	event := l.current.Event
	switch {
	case bytes.HasPrefix(content, []byte("[New Event] ")), bytes.HasPrefix(content, []byte("[Updated Event] ")):
		l.endRecord()
		_, name, _ := strings.Cut(redact.Quote(string(content)), "] ")
		// A part of a clean line may look like a secret once it stands alone.
		namespace, name, _ := strings.Cut(name, "/")
		l.current = Object{Kind: "Event", Namespace: redact.Text(namespace), Name: redact.Text(name), Line: number, Event: &Event{Count: 1}}
	case event == nil:
	case string(key) == "full":
		event.readDump(value)
		l.endRecord()
	case l.message != nil:
		if len(l.message) < maxEventMessage {
			l.message = append(append(l.message, '\n'), line...)
		}
	case string(key) == "message":
		l.message = append([]byte{}, value...)
		event.Message.Line = number
	case string(key) == "reason":
		event.Reason = redact.Quote(string(value))
	case string(key) == "resource":
		if parts := strings.Split(redact.Quote(string(value)), "/"); len(parts) >= 2 {
			event.Object = Ref{Kind: parts[len(parts)-2], Namespace: l.current.Namespace, Name: parts[len(parts)-1]}
		}
	}
}

func (l *eventLog) endRecord() {
	o, message := l.current, strings.TrimRight(string(l.message), "\n")
	l.current, l.message = Object{}, nil
	if o.Event == nil {
		return
	}
	o.Event.Message.Value = redact.Multiline(message)
	const fields = 16
	cost := fields*valueCost + len(o.Name) + len(o.Event.Reason) + len(o.Event.Object.Name) + len(message)
	id := Ref{Namespace: o.Namespace, Name: o.Name}
	if index, seen := l.known[id]; seen {
		l.kept += len(message) - len(l.objects[index].Event.Message.Value)
		l.objects[index] = o
		return
	}
	index := len(l.objects)
	if l.keep(o, cost); len(l.objects) > index {
		l.known[id] = index
	}
}

// The dump is Go syntax. Before Go 1.17 a time in it is the seconds since the year 1.
var (
	dumpedCountAndType = pattern.New(`^Count:(\d+), ?Type:"?(Normal|Warning)`)
	dumpedSeconds      = pattern.New(`^[^,]*\{wall:0x0, ext:(\d{11}),`)
	dumpedDate         = pattern.New(`^[^,]*time\.Date\((\d+, time\.\w+, \d+, \d+, \d+, \d+),`)
)

func (e *Event) readDump(dump []byte) {
	const yearOneToUnix = 62135596800
	at := bytes.LastIndex(dump, []byte(" LastTimestamp:"))
	if at < 0 {
		return
	}
	dump = dump[at:]
	if match := dumpedSeconds.FindSubmatch(dump); match != nil {
		seconds, _ := strconv.ParseInt(string(match[1]), 10, 64)
		e.Last = time.Unix(seconds-yearOneToUnix, 0).UTC()
	} else if match := dumpedDate.FindSubmatch(dump); match != nil {
		// The zone is the test machine's, which on Prow is UTC.
		e.Last, _ = time.Parse("2006, time.January, 2, 15, 4, 5", string(match[1]))
	}
	if match := dumpedCountAndType.FindSubmatch(dump[max(0, bytes.Index(dump, []byte("Count:"))):]); match != nil {
		count, _ := strconv.Atoi(string(match[1]))
		e.Count, e.Type = max(1, count), string(match[2])
	}
}

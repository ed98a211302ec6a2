package report

// Loop is a wait or a retry in a log, folded into its transitions.
type Loop struct {
	Name     string  `json:"name"`
	Artifact string  `json:"artifact"`
	Rounds   int     `json:"rounds"`
	Outcome  Outcome `json:"outcome"`
	// Decisive marks a loop that a failure was read from.
	Decisive bool `json:"decisive,omitempty"`
	// Repeats marks a loop that is known only by its repeating lines. It has no outcome, and none of its subjects clears.
	Repeats bool `json:"repeats,omitempty"`
	// Timed says whether the moments carry times. If not, only rounds and lines place them.
	Timed bool   `json:"timed"`
	First Moment `json:"first"`
	Last  Moment `json:"last"`
	// Phases cover every round, in order.
	Phases []Phase `json:"phases"`
	// Conditions are in order of first appearance.
	Conditions        []Condition `json:"conditions"`
	ConditionsOmitted int         `json:"conditions_omitted,omitempty"`
}

// Moment is a place in a loop.
type Moment struct {
	// Round counts from 1.
	Round int `json:"round,omitempty"`
	// Line and Part are as in Evidence.
	Line int `json:"line,omitempty"`
	Part int `json:"part,omitempty"`
	// Clock is the time of day as the log gives it, HH:MM:SS, or empty.
	Clock string `json:"clock,omitempty"`
	// Seconds is the time since the loop's first round.
	Seconds int `json:"seconds,omitempty"`
}

// End is what became of a condition or a phase.
type End string

// The endings.
const (
	// Open means still failing in the last round.
	Open End = "open"
	// Cleared means that a later round could have shown it, and did not.
	Cleared End = "cleared"
	// Unseen means that no later round could have shown it.
	Unseen End = "unknown"
)

// Phase is a run of rounds that can be told in a few words.
type Phase struct {
	Rounds  int    `json:"rounds"`
	Summary string `json:"summary"`
	First   Moment `json:"first"`
	Last    Moment `json:"last"`
	// End is Cleared when the loop moved on or passed, and Open when it gave up here.
	End End `json:"end"`
}

// Condition follows one subject through a loop.
type Condition struct {
	Subject string `json:"subject"`
	// Reason is the last one seen, in a few words.
	Reason string `json:"reason"`
	End    End    `json:"end"`
	Role   Role   `json:"role,omitempty"`
	// Group is shared by like subjects, such as the pods of one DaemonSet.
	Group string `json:"group,omitempty"`
	// Spans are in order and do not overlap. Between them, and after the last
	// span of a cleared condition, the subject was not failing.
	Spans []Span `json:"spans"`
}

// Since is the start of the last span that showed the subject, or of earlier ones
// with the same reason, if no round between them showed that it had cleared.
func (c Condition) Since() (since Moment) {
	var reason string
	for i, span := range c.Spans {
		if i > 0 && span.First.Round > c.Spans[i-1].Last.Round+1 {
			since = Moment{}
		}
		if !span.Hidden && (since == Moment{} || span.Reason != reason) {
			since, reason = span.First, span.Reason
		}
	}
	return since
}

// Span is a run of rounds in which a subject kept one reason.
type Span struct {
	First Moment `json:"first"`
	Last  Moment `json:"last"`
	// Hidden rounds could not have shown the subject, and have no reason or message.
	Hidden bool   `json:"hidden,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Message is the log's own words at First.Line.
	Message string `json:"message,omitempty"`
}

// LogLine is one line of a folded log.
type LogLine struct {
	// Line is the number in the input. Lines recovered from a paste share one.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Loop is the loop that this line is part of, or nil.
	// The lines of one loop share a pointer, and may have other lines between them.
	Loop *Loop `json:"-"`
	// Opens marks the first line of Loop, where its transitions belong.
	Opens bool `json:"-"`
	// Fold is what may be printed in place of this line, or nil. Its lines share a pointer, and OpensFold marks the first.
	Fold      *Fold `json:"-"`
	OpensFold bool  `json:"-"`
	// Kept marks a line of Fold that must be shown all the same: the first of each error, or the line that is counted.
	Kept bool `json:"-"`
	// Glued marks a piece of a very long line that follows the piece before with nothing between.
	Glued bool `json:"-"`
	// Unended, on the last line, means that no newline follows it.
	Unended bool `json:"-"`
}

// Fold is a shorter way to tell some lines of a log. One of Loop, Summary and Times is set.
type Fold struct {
	// Loop is told by its transitions.
	Loop *Loop
	// Summary says what the lines were.
	Summary string
	// Times counts the messages like its first line, that one included, and Seconds is the time that they span, or 0.
	Times, Seconds int
	// FirstLine and LastLine bound its lines, which may have others between them.
	FirstLine, LastLine int
	// Lines counts the whole lines that it leaves out, Pieces the parts of lines, and Bytes the size of both.
	Lines, Pieces, Bytes int
	// Kept are the numbers of its lines that are marked Kept.
	Kept []int
}

// ErrorLine is one kind of error that a log printed.
type ErrorLine struct {
	// Key is the same for the same error in another run of the job.
	Key     string   `json:"key"`
	Count   int      `json:"count"`
	Example Evidence `json:"example"`
}

package logline

import "bytes"

// Severity is Level, but it also honours the words with which programs that have no log header start an error.
func (r *Record) Severity() Level {
	if r.memo == nil {
		return severity(r)
	}
	if !r.memo.knowsSeverity {
		r.memo.severity, r.memo.knowsSeverity = severity(r), true
	}
	return r.memo.severity
}

func severity(rec *Record) Level {
	switch {
	case Crashed(rec.Msg), rec.Starts(`"command failed"`), rec.Starts("error execution phase "), rec.Starts("Error from server"), bytes.HasPrefix(rec.Rest, []byte("Something went wrong: ")):
		return Fatal
	case rec.Level != Plain, len(rec.Rest) > 0 && (rec.Rest[0] == '<' || rec.Rest[0] == '{'): // or a field of a dumped struct
		return rec.Level
	}
	switch string(rec.Word) {
	case "Error:", "error:", "ERROR:", "fatal:", "FATAL:", "fatal", "[ERROR":
		return Fatal
	case "E:", "Error", "error", "[ALERT]", "ERROR", "[ERROR]", "FAIL:", "curl:", `"Reconciler`:
		return Error
	case "WARNING:", "Warning:", "warning:", "WARN", "[WARNING]", "[WARNING", "W:":
		return Warning
	case "INFO:", "INFO", "[INFO]", "DEBUG":
		return Info
	}
	if bytes.HasSuffix(rec.Word, []byte("Error:")) || bytes.HasSuffix(rec.Word, []byte("Exception:")) || hasErrorField(rec.Msg) {
		return Error
	}
	return Plain
}

// hasErrorField looks for the rarest byte of each form first.
func hasErrorField(msg []byte) bool {
	return bytes.IndexByte(msg, '"') >= 0 &&
		(bytes.Contains(msg, []byte(`"error": "`)) || bytes.IndexByte(msg, '=') >= 0 && bytes.Contains(msg, []byte(` err="`)))
}

package format

// ShowEverything makes every reader see every record that those before it leave unread.
func (j *Job) ShowEverything() { j.always = 1<<j.count - 1 }

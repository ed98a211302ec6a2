package format

// ShowEverything makes every reader see every record that those before it leave unread.
func (j *Job) ShowEverything() {
	for first := range j.byFirst {
		j.byFirst[first] = 1<<j.count - 1
	}
}

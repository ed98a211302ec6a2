package pattern

// MatchString is regexp's.
func (p *Pattern) MatchString(s string) bool { return p.on(s).MatchString(s) }

// FindString is regexp's.
func (p *Pattern) FindString(s string) string { return p.on(s).FindString(s) }

// FindStringIndex is regexp's.
func (p *Pattern) FindStringIndex(s string) []int { return p.on(s).FindStringIndex(s) }

// FindStringSubmatch is regexp's.
func (p *Pattern) FindStringSubmatch(s string) []string { return p.on(s).FindStringSubmatch(s) }

// FindStringSubmatchIndex is regexp's.
func (p *Pattern) FindStringSubmatchIndex(s string) []int { return p.on(s).FindStringSubmatchIndex(s) }

// FindAllString is regexp's.
func (p *Pattern) FindAllString(s string, n int) []string { return p.on(s).FindAllString(s, n) }

// FindAllStringIndex is regexp's.
func (p *Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.on(s).FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is regexp's.
func (p *Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.on(s).FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is regexp's.
func (p *Pattern) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return p.on(s).FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is regexp's.
func (p *Pattern) ReplaceAllString(s string, with string) string {
	return p.on(s).ReplaceAllString(s, with)
}

// ReplaceAllStringFunc is regexp's.
func (p *Pattern) ReplaceAllStringFunc(s string, with func(string) string) string {
	return p.on(s).ReplaceAllStringFunc(s, with)
}

// Match is regexp's.
func (p *Pattern) Match(b []byte) bool { return p.onBytes(b).Match(b) }

// FindIndex is regexp's.
func (p *Pattern) FindIndex(b []byte) []int { return p.onBytes(b).FindIndex(b) }

// FindSubmatch is regexp's.
func (p *Pattern) FindSubmatch(b []byte) [][]byte { return p.onBytes(b).FindSubmatch(b) }

// FindAll is regexp's.
func (p *Pattern) FindAll(b []byte, n int) [][]byte { return p.onBytes(b).FindAll(b, n) }

// FindAllSubmatch is regexp's.
func (p *Pattern) FindAllSubmatch(b []byte, n int) [][][]byte {
	return p.onBytes(b).FindAllSubmatch(b, n)
}

// ReplaceAllFunc is regexp's.
func (p *Pattern) ReplaceAllFunc(b []byte, with func([]byte) []byte) []byte {
	return p.onBytes(b).ReplaceAllFunc(b, with)
}

// SubexpIndex is regexp's.
func (p *Pattern) SubexpIndex(name string) int { return p.expression(every).SubexpIndex(name) }

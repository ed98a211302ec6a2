package redact

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

// commandReach is how far from a command's name its arguments are read.
const commandReach = 400

// A tool takes a secret by a flag whose name does not say so.
type tool struct {
	name string
	// flags take a password, and pairs take user:password.
	flags, pairs []string
	// joined means that only -pPASSWORD gives one: after "-p " comes something else.
	joined bool
	// lastAfter, if set, is the argument after which the command's last one is a password.
	lastAfter string
}

var tools = []tool{
	// az, docker, podman, oc, helm registry, oras, crane auth, ibmcloud and others.
	{name: "login", flags: []string{"-p"}},
	// az keyvault secret set, gh secret set and aws ssm put-parameter.
	{name: "secret", flags: []string{"--value", "--body"}}, {name: "put-parameter", flags: []string{"--value"}},
	{name: "sshpass", flags: []string{"-p"}},
	{name: "curl", pairs: []string{"-u", "-U", "--user", "--proxy-user"}},
	{name: "etcdctl", pairs: []string{"-u", "--user"}},
	{name: "etcdctl", pairs: []string{"add"}},
	{name: "htpasswd", lastAfter: "-b"},
	{name: "vault", lastAfter: "login"},
	{name: "govc", pairs: []string{"-u", "-l"}},
	{name: "cmk", flags: []string{"-k", "-s"}},
	{name: "doctl", flags: []string{"-t"}},
	{name: "ipmitool", flags: []string{"-P"}},
	{name: "openssl", flags: []string{"-k", "-K", "-hmac"}},
	{name: "ssh-keygen", flags: []string{"-N", "-P"}},
	{name: "zip", flags: []string{"-P"}}, {name: "unzip", flags: []string{"-P"}},
	{name: "mysql", flags: []string{"-p"}, joined: true}, {name: "mariadb", flags: []string{"-p"}, joined: true},
	{name: "mongo", flags: []string{"-p"}},
	{name: "redis-cli", flags: []string{"-a"}}, {name: "valkey-cli", flags: []string{"-a"}},
	{name: "sqlcmd", flags: []string{"-P"}},
	{name: "ldap", flags: []string{"-w"}},
	{name: "smbclient", pairs: []string{"-U", "--user"}},
}

var (
	// argumentGaps stand between arguments, in a command line or in a printed list of them.
	argumentGaps = newCharset(" \t,\"'\\")
	argumentEnds = newCharset(" \t,\"'\\;|&")
	portMapping  = newCharset(digitChars + ":.")
	afterProgram = newCharset(lowerLetters + " \t,\"'\\")
)

// find reads the arguments after the tool's name, which may go on as in mysqldump.
func (t *tool) find(s string, anchor span) span {
	i := smallLetters.skip(upTo(s, anchor.end, maxKey), anchor.end)
	inPath := strings.HasSuffix(s[:anchor.start], "/") && !strings.HasSuffix(s[:anchor.start], "bin/") && !strings.HasSuffix(s[:anchor.start], "./")
	if anchor.of(s) != t.name || withinWord(s, anchor.start) || inPath || !argumentGaps.at(s, i) {
		return span{}
	}
	command := upTo(s, i, commandReach)
	// Some tools' names are common words.
	if given := func(flag string) bool { return strings.Contains(command[i:], flag) }; t.lastAfter == "" && !slices.ContainsFunc(t.flags, given) && !slices.ContainsFunc(t.pairs, given) {
		return span{}
	}
	var last span
	for armed := false; argumentGaps.at(command, i); {
		start := argumentGaps.skip(command, i)
		for i = start; i < len(command) && !argumentEnds[command[i]]; {
			i++
		}
		// The name's next occurrence reads on from there, which keeps a line's time linear.
		if command[start:i] == t.name {
			break
		}
		if secret := t.secretOf(s, span{start, i}); secret.found() {
			return secret
		}
		if start == i || t.lastAfter != "" && command[start] == '>' {
			break
		}
		// An error that wraps the command follows a colon.
		argument, wrapped := strings.CutSuffix(command[start:i], ":")
		if armed && argument != "" {
			last = span{start, start + len(argument)}
		}
		if wrapped && t.lastAfter != "" {
			break
		}
		armed = armed || t.arms(command[start:i])
	}
	if text := last.of(s); isPlaceholder(text) || text[0] == '-' || t.lastAfter == "login" && !mixesCasesAndDigits(text) {
		return span{}
	}
	return last
}

// arms also finds a short flag among others, as -b is in -Bbn.
func (t *tool) arms(argument string) bool {
	letter, isFlag := strings.CutPrefix(t.lastAfter, "-")
	return argument == t.lastAfter || isFlag && argument[0] == '-' && letters.all(argument[1:]) && strings.Contains(argument, letter)
}

func (t *tool) secretOf(s string, argument span) span {
	for _, flag := range t.flags {
		v := t.flagValue(s, argument, flag)
		if text := v.of(s); !isPlaceholder(text) && (!strings.Contains(text, ":") || !portMapping.all(text)) {
			return v
		}
	}
	for _, flag := range t.pairs {
		if password := passwordOfPair(s, t.flagValue(s, argument, flag)); password.found() {
			return password
		}
	}
	return span{}
}

func (t *tool) flagValue(s string, argument span, flag string) span {
	rest, isFlag := strings.CutPrefix(argument.of(s), flag)
	i := argument.start + len(flag)
	switch {
	case !isFlag:
		return span{}
	case strings.HasPrefix(rest, "="):
		return readValue(s, i+1).span
	case rest != "" && (len(flag) > len("-p") || !t.joined && wordChars.all(rest) && !strings.ContainsAny(rest, upperLetters)):
		return span{} // Another flag, such as -port.
	case rest != "", quoteChars.at(s, i) && !separators.at(s, quoteChars.skip(s, i)):
		return readValue(s, i).span
	case t.joined:
		return span{}
	}
	v := readValue(s, separators.skip(s, quoteChars.skip(s, i)))
	if strings.HasPrefix(v.of(s), "-") {
		return span{}
	}
	return v.span
}

// passwordOfPair finds the secret in user:secret, and in Samba's user%secret.
func passwordOfPair(s string, pair span) span {
	colon := strings.IndexAny(pair.of(s), ":%")
	if colon < 0 {
		return span{}
	}
	password := span{pair.start + colon + 1, pair.end}
	if text := password.of(s); isPlaceholder(text) || strings.HasPrefix(text, "//") || strings.HasPrefix(text, Mask) {
		return span{}
	}
	return password
}

// literalValue finds the secret in "kubectl create secret generic db --from-literal=key=secret".
// The command may have begun on an earlier line, so only a ConfigMap's values are kept.
func literalValue(s string, anchor span) span {
	command := before(s, anchor.start, commandReach)
	if max(strings.LastIndex(command, " configmap "), strings.LastIndex(command, " cm ")) > strings.LastIndex(command, " secret ") {
		return span{}
	}
	start, _, found := skipSeparator(s, anchor.end, true)
	keyStart := quoteChars.skip(s, start)
	equals := dotted.skip(upTo(s, keyStart, maxKey), keyStart)
	if !found || !padding.at(s, equals) {
		return span{}
	}
	v := readValue(s, equals+1).span
	// A quote may have opened before the key or, in a shell's trace, before the flag.
	if keyStart > start {
		v = span{equals + 1, quotedEnd(s, equals+1, s[keyStart-1], keyStart-1-start)}
	} else if strings.HasSuffix(s[:anchor.start], "'--") {
		v = span{equals + 1, quotedEnd(s, equals+1, '\'', 0)}
	}
	if isPlaceholder(v.of(s)) {
		return span{}
	}
	return v
}

// oracleLogin finds the secret in "sqlplus -S app/secret@db".
func oracleLogin(s string, anchor span) span {
	s = upTo(s, anchor.end, commandReach)
	i := argumentGaps.skip(s, anchor.end)
	for strings.HasPrefix(s[i:], "-") {
		i = argumentGaps.skip(s, urlSafe.skip(s, i))
	}
	slash := urlSafe.skip(s, i)
	if slash == i || !strings.HasPrefix(s[slash:], "/") {
		return span{}
	}
	v := readValue(s, slash+1).span
	if at := strings.LastIndexByte(v.of(s), '@'); at >= 0 {
		v.end = v.start + at
	} else if strings.ContainsAny(v.of(s), "./") {
		return span{} // a script's path
	}
	if isPlaceholder(v.of(s)) {
		return span{}
	}
	return v
}

// sqlPassword finds the secret in "CREATE USER app IDENTIFIED BY 'secret'".
func sqlPassword(s string, anchor span) span {
	if !sieve.HasPrefix(s[anchor.end:], "by '") || anchor.of(s) != "IDENTIFIED " && !strings.Contains(before(s, anchor.start, maxKey), "user ") {
		return span{}
	}
	if v := readValue(s, anchor.end+len("by ")); !isPlaceholder(v.of(s)) {
		return v.span
	}
	return span{}
}

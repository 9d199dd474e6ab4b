package secrets

import "strings"

// A passwordFlag is a command's flag for a password, which no name gives away.
type passwordFlag struct {
	flag string
	// joined is set where the flag alone asks for the password, and the next word is something else.
	joined bool
	// reach is how many words after the command the flag may be.
	reach int
	// afterUser is the sign between a user's name and the password, where the flag takes both.
	afterUser string
}

var mysqlFlag = passwordFlag{flag: "-p", joined: true, reach: 16}

var passwordFlags = map[string]passwordFlag{
	"mysql": mysqlFlag, "mysqladmin": mysqlFlag, "mysqldump": mysqlFlag,
	"mariadb": mysqlFlag, "mariadb-admin": mysqlFlag, "mariadb-dump": mysqlFlag,
	"redis-cli":           {flag: "-a", reach: 16},
	"docker login":        {flag: "-p", reach: 8},
	"podman login":        {flag: "-p", reach: 8},
	"az login":            {flag: "-p", reach: 8},
	"mongo":               {flag: "-p", reach: 16},
	"mongosh":             {flag: "-p", reach: 16},
	"mongodump":           {flag: "-p", reach: 16},
	"mongorestore":        {flag: "-p", reach: 16},
	"sqlcmd":              {flag: "-P", reach: 16},
	"ldapsearch":          {flag: "-w", reach: 16},
	"ldapadd":             {flag: "-w", reach: 16},
	"ldapmodify":          {flag: "-w", reach: 16},
	"oc login":            {flag: "-p", reach: 8},
	"cf login":            {flag: "-p", reach: 8},
	"registry login":      {flag: "-p", reach: 8},
	"cqlsh":               {flag: "-p", reach: 16},
	"mosquitto_pub":       {flag: "-P", reach: 16},
	"mosquitto_sub":       {flag: "-P", reach: 16},
	"ipmitool":            {flag: "-P", reach: 16},
	"zip":                 {flag: "-P", reach: 4},
	"unzip":               {flag: "-P", reach: 4},
	"7z":                  {flag: "-p", joined: true, reach: 8},
	"curl":                {flag: "-u", afterUser: ":", reach: 16},
	"smbclient":           {flag: "-U", afterUser: "%", reach: 8},
	"openssl enc":         {flag: "-k", reach: 12},
	"ssh-keygen":          {flag: "-N", reach: 12},
	"gh secret set":       {flag: "--body", reach: 6},
	"keyvault secret set": {flag: "--value", reach: 8},
	"ldapdelete":          {flag: "-w", reach: 16},
	"ldapwhoami":          {flag: "-w", reach: 16},
	"create-keychain":     {flag: "-p", reach: 1},
	"unlock-keychain":     {flag: "-p", reach: 1},
	"sshpass":             {flag: "-p", reach: 1}, // later flags are those of the command that it runs
}

// find masks the password among the arguments, given the command's name and a blank.
func (c passwordFlag) find(s *scan, name, at int) {
	if isName(s.at(name - 1)) {
		return
	}
	for range c.reach {
		at = s.nextArgument(at)
		end := s.argumentEnd(at)
		if !strings.HasPrefix(s.text[at:end], c.flag) || s.text[at:end] == "-kfile" { // OpenSSL's, which is not -k
			at = end
			continue
		}
		start := at + len(c.flag)
		if start == end && !c.joined {
			start = s.nextArgument(end)
		}
		start, end = s.argument(start)
		if c.afterUser != "" {
			start = min(end, start+indexOrEnd(s.text[start:end], c.afterUser)+1)
		}
		// Without letters it is more likely a port.
		if value := s.text[start:end]; len(splitWords(value)) > 0 && password.holds(value, literal) {
			s.add(start, end)
		}
		return
	}
}

// findInList is find for a command that is a list of strings, given its name and a comma.
func (c passwordFlag) findInList(s *scan, _, at int) {
	previous := ""
	for range c.reach {
		start, end := s.stringAt(s.pastBlanks(at))
		argument := s.text[start:end]
		switch {
		case previous == c.flag && c.afterUser != "":
			s.offer(password, mention, min(end, start+indexOrEnd(argument, c.afterUser)+1), end)
		case previous == c.flag && !c.joined:
			s.offer(password, mention, start, end)
		case c.joined && strings.HasPrefix(argument, c.flag):
			s.offer(password, mention, start+len(c.flag), end)
		}
		if s.at(end+1) != ',' {
			return
		}
		previous, at = argument, end+len(`",`)
	}
}

// afterUserFlag offers the password in any command's `-u user:password` and `-u user -p password`.
// The same forms give a group, a port and a database, so the value must look like one.
func (s *scan) afterUserFlag(_, at int) {
	start, end := s.argument(at)
	if user, value, ok := strings.Cut(s.text[start:end], ":"); ok && all(user, isName) && !strings.HasPrefix(value, "/") {
		s.offer(ambiguous, mention, end-len(value), end)
	}
	if before := s.lineBefore(at); strings.Contains(before, "mysql") || strings.Contains(before, "mariadb") {
		return // their -p alone asks for the password
	}
	if next := s.nextArgument(s.argumentEnd(at)); s.ahead(next, len("-p ")) == "-p " {
		start, end = s.argument(s.nextArgument(next + len("-p")))
		s.offer(ambiguous, mention, start, end)
	}
}

// argument returns the argument at i without its quotes, or those of a string that holds the command.
func (s *scan) argument(i int) (start, end int) {
	if isQuote(s.at(i)) {
		return s.stringAt(i)
	}
	return i, i + indexAnyOrEnd(s.text[i:s.argumentEnd(i)], "\"'`")
}

// chpasswd masks the password in `echo user:password | chpasswd`, given the last word.
func (s *scan) chpasswd(name, _ int) {
	before := s.lineBefore(name)
	echo := strings.LastIndex(before, "echo ")
	if _, value, ok := strings.Cut(before[max(echo, 0):], ":"); ok && echo >= 0 && strings.Contains(value, "|") {
		start := name - len(value)
		s.offer(password, mention, start, start+indexAnyOrEnd(value, "\"' |"))
	}
}

// stdinFlags make a command read a password from its input.
var stdinFlags = []string{"--password-stdin", "passwd --stdin", "| sudo -s ", "--with-token"}

// echoedPassword masks the word in `echo password | command`, given the command's flag.
func (s *scan) echoedPassword(flag, _ int) {
	before := s.lineBefore(flag)
	echo := strings.LastIndex(before, "echo ")
	if echo < 0 {
		return
	}
	at := flag - len(before) + echo + len("echo ")
	if s.ahead(at, len("-n ")) == "-n " {
		at += len("-n ")
	}
	start, end := s.argument(at)
	s.offer(password, mention, start, end)
}

// htpasswd masks the last argument, which is the password if the flags at at have "b".
func (s *scan) htpasswd(name, at int) {
	if strings.Contains(s.text[at:s.argumentEnd(at)], "b") {
		s.lastArgument(name, at)
	}
}

// passwordLastCommands take a user's name and then a password.
var passwordLastCommands = []string{"rabbitmqctl add_user ", "rabbitmqctl change_password ", "mc alias set ", "sentinel auth-pass ",
	"mosquitto_passwd -b "}

// lastArgument masks the last of the arguments after the one at at.
func (s *scan) lastArgument(_, at int) {
	const maxArguments = 4 // a cost, a file, a user and the password
	start, end := at, s.argumentEnd(at)
	for range maxArguments {
		if next := s.nextArgument(end); s.argumentEnd(next) > next {
			start, end = next, s.argumentEnd(next)
		}
	}
	if isQuote(s.at(start)) {
		start, end = s.stringAt(start)
	}
	s.offer(password, mention, start, end)
}

// nextArgument passes over blanks and continued lines.
func (s *scan) nextArgument(i int) int {
	i = s.forward(i, maxValue, isBlank)
	for _, continued := range []string{"\\\n", "\\\r\n"} {
		if strings.HasPrefix(s.text[i:], continued) {
			return s.forward(i+len(continued), maxValue, isBlank)
		}
	}
	return i
}

// argumentEnd returns i itself where the command has ended.
func (s *scan) argumentEnd(i int) int {
	return s.forward(i, maxValue, func(c byte) bool { return c > ' ' && strings.IndexByte(";&|<>)\\", c) < 0 })
}

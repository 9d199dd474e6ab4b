package secrets

import "strings"

// A passwordFlag is a command's one-letter flag for a password, which no name gives away.
type passwordFlag struct {
	flag string
	// joined is set where the flag alone asks for the password, and the next word is something else.
	joined bool
	// reach is how many words after the command the flag may be.
	reach int
}

var mysqlFlag = passwordFlag{flag: "-p", joined: true, reach: 16}

var passwordFlags = map[string]passwordFlag{
	"mysql": mysqlFlag, "mysqladmin": mysqlFlag, "mysqldump": mysqlFlag,
	"mariadb": mysqlFlag, "mariadb-admin": mysqlFlag, "mariadb-dump": mysqlFlag,
	"redis-cli":    {flag: "-a", reach: 16},
	"docker login": {flag: "-p", reach: 8},
	"podman login": {flag: "-p", reach: 8},
	"az login":     {flag: "-p", reach: 8},
	"mongo":        {flag: "-p", reach: 16},
	"mongosh":      {flag: "-p", reach: 16},
	"mongodump":    {flag: "-p", reach: 16},
	"mongorestore": {flag: "-p", reach: 16},
	"sqlcmd":       {flag: "-P", reach: 16},
	"ldapsearch":   {flag: "-w", reach: 16},
	"ldapadd":      {flag: "-w", reach: 16},
	"ldapmodify":   {flag: "-w", reach: 16},
	"sshpass":      {flag: "-p", reach: 1}, // later flags are those of the command that it runs
}

// find masks the password among the arguments, given the command's name and a blank.
func (c passwordFlag) find(s *scan, name, at int) {
	if isName(s.at(name - 1)) {
		return
	}
	for range c.reach {
		at = s.nextArgument(at)
		end := s.argumentEnd(at)
		if !strings.HasPrefix(s.text[at:end], c.flag) {
			at = end
			continue
		}
		start := at + len(c.flag)
		if start == end && !c.joined {
			start = s.nextArgument(end)
			end = s.argumentEnd(start)
		}
		if start < end && isQuote(s.text[start]) {
			start, end = s.stringAt(start)
		} else {
			end = start + indexAnyOrEnd(s.text[start:end], "\"'`") // the command may itself be in quotes
		}
		// Without letters it is more likely a port.
		if value := s.text[start:end]; len(splitWords(value)) > 0 && password.holds(value, literal) {
			s.add(start, end)
		}
		return
	}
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

### All that a person reads from Elicit, in Fluent syntax. A message is plain text: markup in it is shown as written.

## In a client's form

go-ahead = Go ahead?
yes = Yes
no = No
yes-or-no = Please choose yes or no.
please-correct = Please correct this: { $problems }.
problem-separator = {"; "}
decimal-mark = .
integer-as-text = A whole number.
number-as-text = A number, with a point for decimals.
progress-waiting = Waiting for the person
progress-working = Working

## What is wrong with an answer. These are clauses, which `please-correct` or `sentence` completes.

sentence = { $clause }.
answer-missing = no answer came
answer-too-large = the answer is too long
answer-unreadable = the answer could not be read
required = { $field } is required
not-text = { $field } must be text
not-integer = { $field } must be a whole number
not-number = { $field } must be a number
not-boolean = { $field } must be yes or no
not-option = { $field } must be among the options offered
not-email = { $field } must be an email address, such as name@example.com
not-uri = { $field } must be a full address with no spaces or non-ASCII letters, such as https://example.com/page
not-date = { $field } must be a date written as year-month-day, such as 2027-03-14
not-date-time = { $field } must be a date and time with its time zone, such as 2027-03-14T18:30:00+01:00
has-spaces = { $field } must have no spaces before or after it
lacks-zone = { $field } needs a time zone, as in 2027-03-14T18:30:00+01:00 or 2027-03-14T17:30:00Z
too-short = { $field } must have at least { $count } { $count ->
    [one] character
   *[other] characters
}
too-long = { $field } must have at most { $count } { $count ->
    [one] character
   *[other] characters
}
too-few = { $field } needs at least { $count } { $count ->
    [one] option
   *[other] options
}
too-many = { $field } takes at most { $count } { $count ->
    [one] option
   *[other] options
}
too-small = { $field } must be at least { $limit }
too-large = { $field } must be at most { $limit }
not-above = { $field } must be more than { $limit }
not-below = { $field } must be less than { $limit }
is-zero = { $field } must not be zero
inexact = { $field } is too large to be exact; write it in plain digits
not-constant = { $field } must be “{ $value }”
# $message is the host's, such as "must start with sk-".
failed-check = { $field } { $message }

## What is wrong with something typed into a page. These are clauses too.

two-numbers = “{ $field }” can be read in two ways. Choose the one that you mean
two-times = “{ $field }” happens twice there, because the clocks go back. Choose the one that you mean
skipped-time = “{ $field }” does not exist there, because the clocks go forward
no-zone = { $field } needs a time zone. Choose a city that has your time
short-year = { $field } needs a year of four digits, such as 2027
no-scheme = { $field } must start with https:// or the like
no-host = { $field } needs a host name after the two slashes, as in https://example.com
inner-spaces = { $field } must have no spaces in it
lost-lines = { $field } has several lines, and the box had one. Paste it again into this larger box
wrapped-secret = { $field } has a space in the middle, as when a key was wrapped over two lines. Paste it again as one line, or tick the box below it

## A request

approval-title = Approve this request?
approval-lead = { $site } asks for your approval
approval-note = Your assistant made this request. Approve it only if it is what you want.
confirmation-lead = { $site } asks you to confirm
approve = Approve
deny = Deny
reason-open = Deny with a reason
reason-label = Reason
reason-hint = Your assistant will read this, so leave out passwords and keys.
reason-send = Deny and send the reason
repeat = An identical request was carried out a short while ago. If you approve, it is carried out again.
repeat-maybe = You approved an identical request a short while ago, and it may have been carried out. If you approve, it can happen twice.
expiry-title = Time left
expires-soon = This link expires in less than a minute.
expires-minutes = This link expires in { $count } { $count ->
    [one] minute
   *[other] minutes
}.
expires-hours = This link expires in { $count } { $count ->
    [one] hour
   *[other] hours
}.
expires-days = This link expires in { $count } days.
expires-at = That is at { $time } ({ $place }).
no-longer-open = This request is no longer open.
unattended = Your assistant has stopped waiting.
unattended-text = You can still answer. Nothing runs until you also tell your assistant to continue.
offline = The server has stopped, or cannot be reached. This page shows what it last knew.
unsent = It is not known whether your last click reached the server. If you approved, the request may have been carried out, so check before you ask again.
reference = Request { $code }
queue = { $place } of { $total }
previous = Before this:
next = Go to the next request
too-early = This request has just appeared, so your click did not count. Read it, and then decide.

## The details of a request

null = no value
empty-text = empty text
empty-list = empty list
empty-object = no fields
absent = not given
items = { $count } { $count ->
    [one] item
   *[other] items
}
lines = { $count } { $count ->
    [one] line
   *[other] lines
}
table-size = { $rows } rows, { $columns } { $columns ->
    [one] column
   *[other] columns
}
mark-hidden = A code like this stands for a character that you could not otherwise see.
mark-direction = A code like this stands for a hidden character that can change the order of text.
mark-space = This sign stands for a space at the start of a text or at the end of a line.
mark-lookalike = A letter marked like this is from another alphabet than the rest of its word.
mark-unnormalized = A letter marked like this is stored in an unusual way, so a program may not take it for the letter that you see.
mark-return = This sign stands for a carriage return, which Windows puts before each line break.
mark-other-space = A space with dots under it is not an ordinary one, such as a space that keeps two words on one line.
stored-order = Show all text from left to right, in the order in which it is stored
diff-size = Lines: { $removed } removed, { $added } added
diff-unchanged = { $count } unchanged lines

## A form

form-title = Enter your details
form-title-error = Error: enter your details
please-fill-in = Please fill this in
form-lead = { $site } asks for your details
form-note = What you enter goes straight to { $site }, and not through your assistant.
form-problems = Nothing was sent yet. Please correct this:
send = Send
optional = (optional)
choose = Choose…
secret-kept = What you entered is kept, but not shown. Leave this empty to use it.
secret-keep = Use what I entered before
space-is-meant = The space belongs there
select-all = Select all
limit-range = From { $min } to { $max }.
limit-min = At least { $limit }.
limit-max = At most { $limit }.
limit-above = More than { $limit }.
limit-below = Less than { $limit }.
limit-min-length = At least { $count } { $count ->
    [one] character
   *[other] characters
}.
limit-max-length = At most { $count } { $count ->
    [one] character
   *[other] characters
}.
limit-min-items = Choose at least { $count }.
limit-max-items = Choose at most { $count }.
which-one = Which do you mean?
earlier-time = The first time ({ $offset })
later-time = The second time ({ $offset })
time-zone = Time zone
area-africa = Africa
area-america = Americas
area-antarctica = Antarctica
area-asia = Asia
area-atlantic = Atlantic Ocean
area-australia = Australia
area-europe = Europe
area-indian = Indian Ocean
area-pacific = Pacific Ocean

## Where a request stands. Each has a heading and a text.

waiting = Waiting for your assistant
waiting-text = You have answered, and nothing has been done with it yet. If this page does not change, go back to your assistant and tell it to continue.
take-back = Take my answer back
running = In progress
running-text = Your answer has been taken up, and there is no outcome yet. If this page does not change, go back to your assistant: it may have another question.
done = Carried out
done-text = The request was carried out. You can close this tab.
failed = This did not finish
failed-text = The work began and then stopped. Part of it may have been carried out, so check before you ask again.
refused-later = You said no to a later step
refused-later-text = The work did not finish after that no. Whatever was done before that step stays done.
lost = The outcome is not known
lost-text = Your answer was used, but no outcome was recorded. The request may have been carried out, so check before you ask again.
denied = Denied
denied-text = The request will not be carried out. You can close this tab.
withdrawn = This will not run
withdrawn-text = The request was withdrawn before it was carried out. If you still want it, ask your assistant again.
taken-back-text = The request or its answer was taken back before it was carried out.
unrecorded-text = The server could not record the decision, so it did not act on it.
server-stopped-text = The server stopped before the request was carried out. The assistant has to ask for it anew.
look-again = Look again
expired = This link has expired
expired-text = The request was not carried out. If you still want it, ask your assistant again.
too-late = That came too late
too-late-text = The request had already been settled, so your last click changed nothing.

## Dead ends. Each has a heading and a text.

foreign = This link is for another account
foreign-text = Sign in with the account that your assistant uses. If someone sent you this link, close this tab.
signed-in-as = You are signed in as:
switch-account = Switch account
unknown = This link is not known
unknown-text = It is incomplete, or too old to look up. If you have answered it before, the request may have been carried out, so check before you ask again.
unavailable = Something went wrong on our side
unavailable-text = Open the request again in a moment to see where it stands.
signed-out = You have been signed out
signed-out-text = Nothing was changed. Open the request again to sign in.
elsewhere = Answer this request in your browser
elsewhere-text = The request is answered in the tab that was opened in your browser. If you have closed it, open it again.
elsewhere-opened = A new tab has been opened in your browser. Go on there.
elsewhere-over = Use the tab that was opened in your browser. If that is gone, ask your assistant where the request stands.
open-in-browser = Open the request in my browser
open-list = Open the list in my browser
forged = That did not come from this page
forged-text = Nothing was changed. Open the request again, and decide there.
oversized = That is too long
oversized-text = Nothing was changed. Open the request again, and send less.
open-again = Open the request again

## Guards, other people, third parties and the list

guard-action = Run the tool { $tool }
guard-confirm = Run this tool with these arguments?
allow = Approve, and allow this tool for { $span }
allow-hint = It can then run without asking you, also with other arguments.
allowed-now = You have allowed this tool for a while. You can end that here:
span-minutes = { $count } { $count ->
    [one] minute
   *[other] minutes
}
span-hours = { $count } hours
span-days = { $count } days
requested-by = Requested by:
visit-lead = { $site } asks you to continue on another site
visit-note = Your assistant made this request. It sees nothing of what you enter there.
visit-title = Continue on another site?
visit-go = Continue to { $host }
referred = Waiting for somebody else’s approval
referred-note = You cannot approve your own request. Once it has been decided, tell your assistant to continue.
list = Your requests and allowed tools
list-empty = Nothing is waiting, and you have allowed no tool to run without asking.
list-waiting = Waiting for you
list-others = Waiting for somebody else
list-answered = Answered, and not ended yet
list-unfinished = Ended, perhaps carried out in part
list-not-run = Approved, and not carried out yet
list-allowed = Allowed for a while
allowed-through = Through:
allowed-for = Time left: { $span }
allowance-end = Stop allowing

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = Take my request back
waiting-requester = Approved
waiting-text-requester = Your request has been approved, and not carried out yet. Go back to your assistant and tell it to continue.
denied-text-requester = The approver has denied your request, so it will not be carried out.
approval-note-approver = That person’s assistant made this request. Approve it only if you have checked it.
reason-hint-approver = That person and their assistant will read this.
repeat-maybe-approver = An identical request was approved a short while ago, and may have been carried out. If you approve, it can happen twice.
waiting-approver = Approved
waiting-text-approver = The request is carried out when the assistant that made it comes back. You can close this tab.
running-text-approver = The approval has been taken up, and there is no outcome yet.
withdrawn-text-approver = The request was withdrawn before it was carried out.
refused-later-approver = A later step was refused
expired-text-approver = The request was not carried out.

### German, model-translated from en.ftl. No native speaker has checked it.

## In a client's form

go-ahead = Fortfahren?
yes = Ja
no = Nein
yes-or-no = Bitte wählen Sie Ja oder Nein.
please-correct = Bitte korrigieren Sie Folgendes: { $problems }.
problem-separator = {"; "}
decimal-mark = ,
integer-as-text = Eine ganze Zahl.
number-as-text = Eine Zahl, mit Punkt vor den Dezimalstellen.
progress-waiting = Warten auf eine Antwort
progress-working = In Bearbeitung

## What is wrong with an answer

sentence = { $clause }.
answer-missing = es kam keine Antwort an
answer-too-large = die Antwort ist zu lang
answer-unreadable = die Antwort konnte nicht gelesen werden
required = „{ $field }“ ist ein Pflichtfeld
not-text = „{ $field }“ muss Text sein
not-integer = „{ $field }“ muss eine ganze Zahl sein
not-number = „{ $field }“ muss eine Zahl sein
not-boolean = „{ $field }“ muss Ja oder Nein sein
not-option = „{ $field }“ muss eine der angebotenen Optionen sein
not-email = „{ $field }“ muss eine E-Mail-Adresse sein, etwa name@example.com
not-uri = „{ $field }“ muss eine vollständige Adresse ohne Leerzeichen und Umlaute sein, etwa https://example.com/page
not-date = „{ $field }“ muss ein Datum in der Form Jahr-Monat-Tag sein, etwa 2027-03-14
not-date-time = „{ $field }“ muss ein Datum mit Uhrzeit und Zeitzone sein, etwa 2027-03-14T18:30:00+01:00
has-spaces = „{ $field }“ darf nicht mit Leerzeichen beginnen oder enden
lacks-zone = „{ $field }“ braucht eine Zeitzone, wie in 2027-03-14T18:30:00+01:00 oder 2027-03-14T17:30:00Z
too-short = „{ $field }“ muss mindestens { $count } Zeichen haben
too-long = „{ $field }“ darf höchstens { $count } Zeichen haben
too-few = „{ $field }“ braucht mindestens { $count } { $count ->
    [one] Option
   *[other] Optionen
}
too-many = „{ $field }“ erlaubt höchstens { $count } { $count ->
    [one] Option
   *[other] Optionen
}
too-small = „{ $field }“ muss mindestens { $limit } sein
too-large = „{ $field }“ darf höchstens { $limit } sein
not-above = „{ $field }“ muss größer als { $limit } sein
not-below = „{ $field }“ muss kleiner als { $limit } sein
is-zero = „{ $field }“ darf nicht null sein
inexact = „{ $field }“ ist zu groß, um genau zu sein; schreiben Sie alle Ziffern aus
not-constant = „{ $field }“ muss „{ $value }“ sein
failed-check = { $field }: { $message }

## What is wrong with something typed into a page

two-numbers = „{ $field }“ lässt sich auf zwei Arten lesen. Wählen Sie, was Sie meinen
two-times = „{ $field }“ kommt dort zweimal vor, weil die Uhr zurückgestellt wird. Wählen Sie, was Sie meinen
skipped-time = „{ $field }“ gibt es dort nicht, weil die Uhr vorgestellt wird
no-zone = „{ $field }“ braucht eine Zeitzone. Wählen Sie eine Stadt mit Ihrer Uhrzeit
short-year = „{ $field }“ braucht eine vierstellige Jahreszahl, etwa 2027
no-scheme = „{ $field }“ muss mit https:// oder Ähnlichem beginnen
no-host = „{ $field }“ braucht nach den zwei Schrägstrichen einen Hostnamen, wie in https://example.com
inner-spaces = „{ $field }“ darf keine Leerzeichen enthalten
lost-lines = „{ $field }“ hat mehrere Zeilen, das Feld hatte nur eine. Fügen Sie den Text noch einmal in dieses größere Feld ein
wrapped-secret = { $field } enthält mittendrin ein Leerzeichen, wie wenn ein Schlüssel auf zwei Zeilen umbrochen wurde. Fügen Sie ihn erneut als eine Zeile ein oder kreuzen Sie das Kästchen darunter an

## A request

approval-title = Diese Anfrage genehmigen?
approval-lead = { $site } bittet um Ihre Genehmigung
approval-note = Ihr Assistent hat diese Anfrage gestellt. Genehmigen Sie sie nur, wenn Sie das wirklich möchten.
confirmation-lead = { $site } bittet um Ihre Bestätigung
approve = Genehmigen
deny = Ablehnen
reason-open = Mit Begründung ablehnen
reason-label = Begründung
reason-hint = Ihr Assistent liest das. Lassen Sie Passwörter und Schlüssel weg.
reason-send = Ablehnen und Begründung senden
repeat = Eine gleiche Anfrage wurde vor Kurzem ausgeführt. Wenn Sie genehmigen, wird sie noch einmal ausgeführt.
repeat-maybe = Sie haben vor Kurzem eine gleiche Anfrage genehmigt, die vielleicht schon ausgeführt wurde. Wenn Sie genehmigen, kann es zweimal geschehen.
expiry-title = Verbleibende Zeit
expires-soon = Dieser Link läuft in weniger als einer Minute ab.
expires-minutes = Dieser Link läuft in { $count } { $count ->
    [one] Minute
   *[other] Minuten
} ab.
expires-hours = Dieser Link läuft in { $count } { $count ->
    [one] Stunde
   *[other] Stunden
} ab.
expires-days = Dieser Link läuft in { $count } Tagen ab.
expires-at = Das ist um { $time } Uhr ({ $place }).
no-longer-open = Diese Anfrage ist nicht mehr offen.
unattended = Ihr Assistent wartet nicht mehr.
unattended-text = Sie können trotzdem antworten. Es wird erst etwas ausgeführt, wenn Sie Ihren Assistenten außerdem bitten fortzufahren.
offline = Der Server wurde beendet oder ist nicht erreichbar. Diese Seite zeigt den letzten bekannten Stand.
unsent = Es ist nicht bekannt, ob Ihr letzter Klick den Server erreicht hat. Falls Sie zugestimmt haben, wurde die Anfrage vielleicht ausgeführt. Prüfen Sie das, bevor Sie erneut anfragen.
reference = Anfrage { $code }
queue = { $place } von { $total }
previous = Davor:
next = Zur nächsten Anfrage
too-early = Diese Anfrage ist gerade erst erschienen, daher zählte Ihr Klick nicht. Lesen Sie sie und entscheiden Sie dann.

## The details of a request

null = kein Wert
empty-text = leerer Text
empty-list = leere Liste
empty-object = keine Felder
absent = nicht angegeben
items = { $count } { $count ->
    [one] Eintrag
   *[other] Einträge
}
lines = { $count } { $count ->
    [one] Zeile
   *[other] Zeilen
}
table-size = { $rows } Zeilen, { $columns } { $columns ->
    [one] Spalte
   *[other] Spalten
}
mark-hidden = Ein solcher Code steht für ein Zeichen, das Sie sonst nicht sehen könnten.
mark-direction = Ein solcher Code steht für ein verstecktes Zeichen, das die Reihenfolge von Text ändern kann.
mark-space = Dieses Zeichen steht für ein Leerzeichen am Textanfang oder am Zeilenende.
mark-lookalike = Ein so markierter Buchstabe stammt aus einem anderen Alphabet als der Rest seines Wortes.
mark-unnormalized = Ein so markierter Buchstabe ist ungewöhnlich gespeichert. Ein Programm hält ihn vielleicht nicht für den Buchstaben, den Sie sehen.
mark-return = Dieses Zeichen steht für einen Wagenrücklauf, den Windows vor jeden Zeilenumbruch setzt.
mark-other-space = Ein unterpunktetes Leerzeichen ist kein gewöhnliches, etwa ein geschütztes Leerzeichen.
stored-order = Allen Text von links nach rechts in der gespeicherten Reihenfolge zeigen
diff-size = Zeilen: { $removed } entfernt, { $added } hinzugefügt
diff-unchanged = { $count } unveränderte Zeilen

## A form

form-title = Ihre Angaben
form-title-error = Fehler: Ihre Angaben
please-fill-in = Bitte ausfüllen
form-lead = { $site } bittet um Ihre Angaben
form-note = Ihre Eingaben gehen direkt an { $site } und nicht über Ihren Assistenten.
form-problems = Es wurde noch nichts gesendet. Bitte korrigieren Sie Folgendes:
send = Senden
optional = (optional)
choose = Auswählen …
secret-kept = Ihre Eingabe ist gespeichert, wird aber nicht angezeigt. Lassen Sie das Feld leer, um sie zu verwenden.
secret-keep = Meine vorige Eingabe verwenden
space-is-meant = Das Leerzeichen gehört dazu
select-all = Alle auswählen
limit-range = Von { $min } bis { $max }.
limit-min = Mindestens { $limit }.
limit-max = Höchstens { $limit }.
limit-above = Mehr als { $limit }.
limit-below = Weniger als { $limit }.
limit-min-length = Mindestens { $count } Zeichen.
limit-max-length = Höchstens { $count } Zeichen.
limit-min-items = Wählen Sie mindestens { $count }.
limit-max-items = Wählen Sie höchstens { $count }.
which-one = Was meinen Sie?
earlier-time = Das erste Mal ({ $offset })
later-time = Das zweite Mal ({ $offset })
time-zone = Zeitzone
area-africa = Afrika
area-america = Amerika
area-antarctica = Antarktis
area-asia = Asien
area-atlantic = Atlantik
area-australia = Australien
area-europe = Europa
area-indian = Indischer Ozean
area-pacific = Pazifik

## Where a request stands

waiting = Warten auf Ihren Assistenten
waiting-text = Sie haben geantwortet, aber damit ist noch nichts geschehen. Wenn sich diese Seite nicht ändert, gehen Sie zu Ihrem Assistenten zurück und bitten Sie ihn fortzufahren.
take-back = Meine Antwort zurücknehmen
running = In Bearbeitung
running-text = Ihre Antwort wurde übernommen, ein Ergebnis gibt es noch nicht. Wenn sich diese Seite nicht ändert, gehen Sie zu Ihrem Assistenten zurück: Vielleicht hat er noch eine Frage.
done = Ausgeführt
done-text = Die Anfrage wurde ausgeführt. Sie können diesen Tab schließen.
failed = Nicht abgeschlossen
failed-text = Die Arbeit hat begonnen und wurde dann abgebrochen. Ein Teil kann ausgeführt worden sein. Prüfen Sie das, bevor Sie erneut fragen.
refused-later = Sie haben einen späteren Schritt abgelehnt
refused-later-text = Die Arbeit wurde nach dieser Ablehnung nicht abgeschlossen. Was vor diesem Schritt getan wurde, bleibt bestehen.
lost = Das Ergebnis ist unbekannt
lost-text = Ihre Antwort wurde verwendet, aber es wurde kein Ergebnis festgehalten. Die Anfrage kann ausgeführt worden sein. Prüfen Sie das, bevor Sie erneut fragen.
denied = Abgelehnt
denied-text = Die Anfrage wird nicht ausgeführt. Sie können diesen Tab schließen.
withdrawn = Das wird nicht ausgeführt
withdrawn-text = Die Anfrage wurde zurückgezogen, bevor sie ausgeführt wurde. Wenn Sie sie noch möchten, fragen Sie Ihren Assistenten erneut.
taken-back-text = Die Anfrage oder die Antwort darauf wurde vor der Ausführung zurückgenommen.
unrecorded-text = Der Server konnte die Entscheidung nicht protokollieren und hat sie deshalb nicht umgesetzt.
server-stopped-text = Der Server wurde beendet, bevor die Anfrage ausgeführt wurde. Der Assistent muss sie neu stellen.
look-again = Erneut nachsehen
expired = Dieser Link ist abgelaufen
expired-text = Die Anfrage wurde nicht ausgeführt. Wenn Sie sie noch möchten, fragen Sie Ihren Assistenten erneut.
too-late = Das kam zu spät
too-late-text = Über die Anfrage war schon entschieden. Ihr letzter Klick hat daher nichts geändert.

## Dead ends

foreign = Dieser Link gehört zu einem anderen Konto
foreign-text = Melden Sie sich mit dem Konto an, das Ihr Assistent verwendet. Wenn Ihnen jemand diesen Link geschickt hat, schließen Sie diesen Tab.
signed-in-as = Sie sind angemeldet als:
switch-account = Konto wechseln
unknown = Dieser Link ist nicht bekannt
unknown-text = Er ist unvollständig oder zu alt. Wenn Sie schon einmal darauf geantwortet haben, kann die Anfrage ausgeführt worden sein. Prüfen Sie das, bevor Sie erneut fragen.
unavailable = Bei uns ist etwas schiefgegangen
unavailable-text = Öffnen Sie die Anfrage gleich noch einmal, um ihren Stand zu sehen.
signed-out = Sie wurden abgemeldet
signed-out-text = Es wurde nichts geändert. Öffnen Sie die Anfrage erneut, um sich anzumelden.
elsewhere = Beantworten Sie diese Anfrage in Ihrem Browser
elsewhere-text = Die Anfrage wird in dem Tab beantwortet, der in Ihrem Browser geöffnet wurde. Falls Sie ihn geschlossen haben, öffnen Sie ihn erneut.
elsewhere-opened = In Ihrem Browser wurde ein neuer Tab geöffnet. Machen Sie dort weiter.
elsewhere-over = Verwenden Sie den Tab, der in Ihrem Browser geöffnet wurde. Falls er nicht mehr da ist, fragen Sie Ihren Assistenten nach dem Stand der Anfrage.
open-in-browser = Anfrage in meinem Browser öffnen
open-list = Liste in meinem Browser öffnen
forged = Das kam nicht von dieser Seite
forged-text = Es wurde nichts geändert. Öffnen Sie die Anfrage erneut und entscheiden Sie dort.
oversized = Das ist zu lang
oversized-text = Es wurde nichts geändert. Öffnen Sie die Anfrage erneut und senden Sie weniger.
open-again = Anfrage erneut öffnen

## Guards, other people, third parties and the list

guard-action = Das Werkzeug { $tool } ausführen
guard-confirm = Dieses Werkzeug mit diesen Argumenten ausführen?
allow = Genehmigen und dieses Werkzeug für { $span } erlauben
allow-hint = Es kann dann ohne Rückfrage laufen, auch mit anderen Argumenten.
allowed-now = Sie haben dieses Werkzeug für eine Weile erlaubt. Hier können Sie das beenden:
span-minutes = { $count } { $count ->
    [one] Minute
   *[other] Minuten
}
span-hours = { $count } Stunden
span-days = { $count } Tage
requested-by = Angefragt von:
visit-lead = { $site } bittet Sie, auf einer anderen Website fortzufahren
visit-note = Ihr Assistent hat diese Anfrage gestellt. Er sieht nichts von dem, was Sie dort eingeben.
visit-title = Auf einer anderen Website fortfahren?
visit-go = Weiter zu { $host }
referred = Warten auf die Genehmigung einer anderen Person
referred-note = Sie können Ihre eigene Anfrage nicht genehmigen. Sobald entschieden ist, bitten Sie Ihren Assistenten fortzufahren.
list = Ihre Anfragen und erlaubten Werkzeuge
list-empty = Nichts wartet, und Sie haben kein Werkzeug ohne Rückfrage erlaubt.
list-waiting = Wartet auf Sie
list-others = Wartet auf eine andere Person
list-answered = Beantwortet und noch nicht beendet
list-unfinished = Beendet, vielleicht teilweise ausgeführt
list-not-run = Genehmigt und noch nicht ausgeführt
list-allowed = Vorübergehend erlaubt
allowed-through = Über:
allowed-for = Verbleibende Zeit: { $span }
allowance-end = Nicht mehr erlauben

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = Meine Anfrage zurückziehen
waiting-requester = Genehmigt
waiting-text-requester = Ihre Anfrage wurde genehmigt, aber noch nicht ausgeführt. Gehen Sie zu Ihrem Assistenten zurück und bitten Sie ihn fortzufahren.
denied-text-requester = Ihre Anfrage wurde von der zuständigen Person abgelehnt und wird nicht ausgeführt.
approval-note-approver = Der Assistent dieser Person hat die Anfrage gestellt. Genehmigen Sie sie nur, wenn Sie sie geprüft haben.
reason-hint-approver = Diese Person und ihr Assistent werden dies lesen.
repeat-maybe-approver = Eine identische Anfrage wurde vor Kurzem genehmigt und vielleicht ausgeführt. Wenn Sie genehmigen, kann es zweimal geschehen.
waiting-approver = Genehmigt
waiting-text-approver = Die Anfrage wird ausgeführt, sobald sich der Assistent wieder meldet, der sie gestellt hat. Sie können diesen Tab schließen.
running-text-approver = Die Genehmigung wurde übernommen, ein Ergebnis gibt es noch nicht.
withdrawn-text-approver = Die Anfrage wurde zurückgezogen, bevor sie ausgeführt wurde.
refused-later-approver = Ein späterer Schritt wurde abgelehnt
expired-text-approver = Die Anfrage wurde nicht ausgeführt.

### French, model-translated from en.ftl. No native speaker has checked it.

## In a client's form

go-ahead = Continuer ?
yes = Oui
no = Non
yes-or-no = Veuillez choisir oui ou non.
please-correct = Veuillez corriger ceci : { $problems }.
problem-separator = {" ; "}
decimal-mark = ,
integer-as-text = Un nombre entier.
number-as-text = Un nombre, avec un point pour les décimales.
progress-waiting = En attente d’une réponse
progress-working = En cours

## What is wrong with an answer

sentence = { $clause }.
answer-missing = aucune réponse n’est arrivée
answer-too-large = la réponse est trop longue
answer-unreadable = la réponse n’a pas pu être lue
required = « { $field } » est un champ obligatoire
not-text = « { $field } » doit être du texte
not-integer = « { $field } » doit être un nombre entier
not-number = « { $field } » doit être un nombre
not-boolean = « { $field } » doit être oui ou non
not-option = « { $field } » doit faire partie des options proposées
not-email = « { $field } » doit être une adresse e-mail, comme name@example.com
not-uri = « { $field } » doit être une adresse complète, sans espaces ni lettres non ASCII, comme https://example.com/page
not-date = « { $field } » doit être une date de la forme année-mois-jour, comme 2027-03-14
not-date-time = « { $field } » doit être une date et une heure avec fuseau horaire, comme 2027-03-14T18:30:00+01:00
has-spaces = « { $field } » ne doit pas commencer ni finir par une espace
lacks-zone = « { $field } » doit indiquer un fuseau horaire, comme dans 2027-03-14T18:30:00+01:00 ou 2027-03-14T17:30:00Z
too-short = « { $field } » doit comporter au moins { $count } { $count ->
    [one] caractère
   *[other] caractères
}
too-long = « { $field } » doit comporter au plus { $count } { $count ->
    [one] caractère
   *[other] caractères
}
too-few = « { $field } » demande au moins { $count } { $count ->
    [one] option
   *[other] options
}
too-many = « { $field } » accepte au plus { $count } { $count ->
    [one] option
   *[other] options
}
too-small = « { $field } » doit valoir au moins { $limit }
too-large = « { $field } » doit valoir au plus { $limit }
not-above = « { $field } » doit valoir plus de { $limit }
not-below = « { $field } » doit valoir moins de { $limit }
is-zero = « { $field } » ne doit pas valoir zéro
inexact = « { $field } » est trop grand pour être exact ; écrivez tous les chiffres
not-constant = « { $field } » doit être « { $value } »
failed-check = { $field } : { $message }

## What is wrong with something typed into a page

two-numbers = « { $field } » peut se lire de deux façons. Choisissez la bonne
two-times = « { $field } » y a lieu deux fois, car on recule l’heure. Choisissez la bonne
skipped-time = « { $field } » n’y existe pas, car on avance l’heure
no-zone = « { $field } » demande un fuseau horaire. Choisissez une ville à la même heure que vous
short-year = « { $field } » demande une année à quatre chiffres, comme 2027
no-scheme = « { $field } » doit commencer par https:// ou l’équivalent
no-host = « { $field } » demande un nom d’hôte après les deux barres obliques, comme dans https://example.com
inner-spaces = « { $field } » ne doit pas contenir d’espaces
lost-lines = « { $field } » compte plusieurs lignes, et le champ n’en avait qu’une. Collez le texte de nouveau dans ce champ plus grand
wrapped-secret = { $field } contient une espace au milieu, comme une clé coupée sur deux lignes. Collez-la de nouveau sur une seule ligne, ou cochez la case en dessous

## A request

approval-title = Approuver cette demande ?
approval-lead = { $site } demande votre approbation
approval-note = Votre assistant a fait cette demande. Ne l’approuvez que si c’est bien ce que vous voulez.
confirmation-lead = { $site } vous demande de confirmer
approve = Approuver
deny = Refuser
reason-open = Refuser avec un motif
reason-label = Motif
reason-hint = Votre assistant lira ce texte : n’y mettez ni mot de passe ni clé.
reason-send = Refuser et envoyer le motif
repeat = Une demande identique a été exécutée il y a peu. Si vous approuvez, elle le sera de nouveau.
repeat-maybe = Vous avez approuvé une demande identique il y a peu, et elle a pu être exécutée. Si vous approuvez, cela peut se produire deux fois.
expiry-title = Temps restant
expires-soon = Ce lien expire dans moins d’une minute.
expires-minutes = Ce lien expire dans { $count } { $count ->
    [one] minute
   *[other] minutes
}.
expires-hours = Ce lien expire dans { $count } { $count ->
    [one] heure
   *[other] heures
}.
expires-days = Ce lien expire dans { $count } jours.
expires-at = Soit à { $time } ({ $place }).
no-longer-open = Cette demande n’est plus ouverte.
unattended = Votre assistant n’attend plus.
unattended-text = Vous pouvez encore répondre. Rien ne sera exécuté tant que vous n’aurez pas aussi demandé à votre assistant de continuer.
offline = Le serveur s’est arrêté ou est injoignable. Cette page montre le dernier état connu.
unsent = On ne sait pas si votre dernier clic a atteint le serveur. Si vous avez approuvé, la demande a peut-être été exécutée. Vérifiez avant de la refaire.
reference = Demande { $code }
queue = { $place } sur { $total }
previous = Juste avant :
next = Passer à la demande suivante
too-early = Cette demande vient d’apparaître, votre clic n’a donc pas compté. Lisez-la, puis décidez.

## The details of a request

null = aucune valeur
empty-text = texte vide
empty-list = liste vide
empty-object = aucun champ
absent = non indiqué
items = { $count } { $count ->
    [one] élément
   *[other] éléments
}
lines = { $count } { $count ->
    [one] ligne
   *[other] lignes
}
table-size = { $rows } lignes, { $columns } { $columns ->
    [one] colonne
   *[other] colonnes
}
mark-hidden = Un tel code représente un caractère que vous ne verriez pas autrement.
mark-direction = Un tel code représente un caractère caché qui peut changer l’ordre du texte.
mark-space = Ce signe représente une espace au début d’un texte ou à la fin d’une ligne.
mark-lookalike = Une lettre ainsi marquée vient d’un autre alphabet que le reste du mot.
mark-unnormalized = Une lettre ainsi marquée est enregistrée de façon inhabituelle, et un programme peut ne pas la prendre pour celle que vous voyez.
mark-return = Ce signe représente un retour chariot, que Windows place avant chaque saut de ligne.
mark-other-space = Une espace soulignée de points n’est pas une espace ordinaire, par exemple une espace insécable.
stored-order = Afficher tout le texte de gauche à droite, dans l’ordre où il est enregistré
diff-size = Lignes : { $removed } en moins, { $added } en plus
diff-unchanged = { $count } lignes inchangées

## A form

form-title = Saisissez vos informations
form-title-error = Erreur : saisissez vos informations
please-fill-in = Veuillez remplir ce formulaire
form-lead = { $site } vous demande des informations
form-note = Ce que vous saisissez va directement à { $site }, sans passer par votre assistant.
form-problems = Rien n’a encore été envoyé. Veuillez corriger ceci :
send = Envoyer
optional = (facultatif)
choose = Choisir…
secret-kept = Votre saisie est conservée, mais pas affichée. Laissez le champ vide pour l’utiliser.
secret-keep = Utiliser ma saisie précédente
space-is-meant = L’espace en fait partie
select-all = Tout sélectionner
limit-range = De { $min } à { $max }.
limit-min = Au moins { $limit }.
limit-max = Au plus { $limit }.
limit-above = Plus de { $limit }.
limit-below = Moins de { $limit }.
limit-min-length = Au moins { $count } { $count ->
    [one] caractère
   *[other] caractères
}.
limit-max-length = Au plus { $count } { $count ->
    [one] caractère
   *[other] caractères
}.
limit-min-items = Choisissez-en au moins { $count }.
limit-max-items = Choisissez-en au plus { $count }.
which-one = Que voulez-vous dire ?
earlier-time = La première fois ({ $offset })
later-time = La seconde fois ({ $offset })
time-zone = Fuseau horaire
area-africa = Afrique
area-america = Amériques
area-antarctica = Antarctique
area-asia = Asie
area-atlantic = Océan Atlantique
area-australia = Australie
area-europe = Europe
area-indian = Océan Indien
area-pacific = Océan Pacifique

## Where a request stands

waiting = En attente de votre assistant
waiting-text = Vous avez répondu, mais rien n’a encore été fait. Si cette page ne change pas, retournez à votre assistant et dites-lui de continuer.
take-back = Retirer ma réponse
running = En cours
running-text = Votre réponse a été prise en compte, et il n’y a pas encore de résultat. Si cette page ne change pas, retournez à votre assistant : il a peut-être une autre question.
done = Exécutée
done-text = La demande a été exécutée. Vous pouvez fermer cet onglet.
failed = Cela n’a pas abouti
failed-text = Le travail a commencé, puis s’est arrêté. Une partie a pu être exécutée : vérifiez avant de redemander.
refused-later = Vous avez refusé une étape suivante
refused-later-text = Le travail ne s’est pas achevé après ce refus. Ce qui a été fait avant cette étape reste fait.
lost = Le résultat est inconnu
lost-text = Votre réponse a été utilisée, mais aucun résultat n’a été enregistré. La demande a pu être exécutée : vérifiez avant de redemander.
denied = Refusée
denied-text = La demande ne sera pas exécutée. Vous pouvez fermer cet onglet.
withdrawn = Cela ne sera pas exécuté
withdrawn-text = La demande a été retirée avant d’être exécutée. Si vous la souhaitez toujours, redemandez à votre assistant.
taken-back-text = La demande ou sa réponse a été reprise avant son exécution.
unrecorded-text = Le serveur n’a pas pu consigner la décision, et n’y a donc pas donné suite.
server-stopped-text = Le serveur s’est arrêté avant d’exécuter la demande. L’assistant doit la refaire.
look-again = Vérifier de nouveau
expired = Ce lien a expiré
expired-text = La demande n’a pas été exécutée. Si vous la souhaitez toujours, redemandez à votre assistant.
too-late = C’est arrivé trop tard
too-late-text = La demande était déjà réglée : votre dernier clic n’a donc rien changé.

## Dead ends

foreign = Ce lien est destiné à un autre compte
foreign-text = Connectez-vous avec le compte qu’utilise votre assistant. Si quelqu’un vous a envoyé ce lien, fermez cet onglet.
signed-in-as = Compte connecté :
switch-account = Changer de compte
unknown = Ce lien est inconnu
unknown-text = Il est incomplet ou trop ancien. Si vous y avez déjà répondu, la demande a pu être exécutée : vérifiez avant de redemander.
unavailable = Un problème est survenu de notre côté
unavailable-text = Rouvrez la demande dans un instant pour voir où elle en est.
signed-out = Votre session est fermée
signed-out-text = Rien n’a été modifié. Rouvrez la demande pour vous connecter.
elsewhere = Répondez à cette demande dans votre navigateur
elsewhere-text = La réponse se donne dans l’onglet qui s’est ouvert dans votre navigateur. Si vous l’avez fermé, rouvrez-le.
elsewhere-opened = Un nouvel onglet s’est ouvert dans votre navigateur. Continuez dans cet onglet.
elsewhere-over = Utilisez l’onglet qui s’est ouvert dans votre navigateur. S’il a disparu, demandez à votre assistant où en est la demande.
open-in-browser = Ouvrir la demande dans mon navigateur
open-list = Ouvrir la liste dans mon navigateur
forged = Cela ne venait pas de cette page
forged-text = Rien n’a été modifié. Rouvrez la demande et décidez-y.
oversized = C’est trop long
oversized-text = Rien n’a été modifié. Rouvrez la demande et envoyez moins de texte.
open-again = Rouvrir la demande

## Guards, other people, third parties and the list

guard-action = Exécuter l’outil { $tool }
guard-confirm = Exécuter cet outil avec ces arguments ?
allow = Approuver et autoriser cet outil pendant { $span }
allow-hint = Il pourra alors s’exécuter sans vous demander, même avec d’autres arguments.
allowed-now = Vous avez autorisé cet outil pour un temps. Vous pouvez y mettre fin ici :
span-minutes = { $count } { $count ->
    [one] minute
   *[other] minutes
}
span-hours = { $count } heures
span-days = { $count } jours
requested-by = Demandé par :
visit-lead = { $site } vous demande de continuer sur un autre site
visit-note = Votre assistant a fait cette demande. Il ne voit rien de ce que vous y saisissez.
visit-title = Continuer sur un autre site ?
visit-go = Continuer vers { $host }
referred = En attente de l’approbation d’une autre personne
referred-note = Vous ne pouvez pas approuver votre propre demande. Une fois la décision prise, dites à votre assistant de continuer.
list = Vos demandes et outils autorisés
list-empty = Rien n’est en attente, et vous n’avez autorisé aucun outil à s’exécuter sans demander.
list-waiting = En attente de votre réponse
list-others = En attente d’une autre personne
list-answered = Répondues et pas encore terminées
list-unfinished = Terminées, peut-être exécutées en partie
list-not-run = Approuvée et pas encore exécutée
list-allowed = Autorisés temporairement
allowed-through = Via :
allowed-for = Temps restant : { $span }
allowance-end = Ne plus autoriser

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = Retirer ma demande
waiting-requester = Approuvée
waiting-text-requester = Votre demande a été approuvée, mais pas encore exécutée. Retournez à votre assistant et dites-lui de continuer.
denied-text-requester = La personne chargée d’approuver a refusé votre demande, qui ne sera donc pas exécutée.
approval-note-approver = L’assistant de cette personne a fait cette demande. Ne l’approuvez qu’après l’avoir vérifiée.
reason-hint-approver = Cette personne et son assistant liront ceci.
repeat-maybe-approver = Une demande identique a été approuvée il y a peu et a peut-être été exécutée. Si vous approuvez, cela peut se produire deux fois.
waiting-approver = Approuvée
waiting-text-approver = La demande sera exécutée au retour de l’assistant qui l’a faite. Vous pouvez fermer cet onglet.
running-text-approver = L’approbation a été prise en compte, et il n’y a pas encore de résultat.
withdrawn-text-approver = La demande a été retirée avant d’être exécutée.
refused-later-approver = Une étape suivante a été refusée
expired-text-approver = La demande n’a pas été exécutée.

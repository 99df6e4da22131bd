#!/usr/bin/env bash
# What Canvas and Moodle hand out and take back, and the guards on archives and links.
source tests/cli/class-lib.sh

cc -o make-zip "$repository/tests/class/make_zip.c"
printf 'title = Lab 1\nlessons = 1\n' >lab.txt
common+=(--assignment lab.txt)

# ---- Canvas
./make-zip work/01-scale.cu $right __MACOSX/work/._01-scale.cu $wrong __MACOSX/01-scale.cu $wrong >inner.zip
./make-zip oneann_101_9001_01-scale-2.cu $right twobo_LATE_102_9002_01_SCALE.CU $wrong \
    trèscé_103_9003_work.zip inner.zip fourdi_104_text.html lab.txt gone_199_9009_01-scale.cu $right >canvas.zip
cat >canvas.csv <<'END'
Student,ID,SIS User ID,SIS Login ID,Section,Lab 0 (76),Lab 1 (77),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"One, Ann",101,0001,ann,A,5,,
"Two, Bo",102,0002,bo,A,5,,
"Très, Cé",103,0003,ce,B,5,,
"Four, Di",104,0004,di,B,5,3,
"Five, Ed",105,0005,ed,B,5,3,
END
grade canvas.zip --roster canvas.csv
exits 3
printf '%s\r\n' 'Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77)' 'Points Possible,,,,,20' \
    '"One, Ann",101,0001,ann,A,20' '"Two, Bo",102,0002,bo,A,0' '"Très, Cé",103,0003,ce,B,20' >expected.csv
holds cmp expected.csv $out/canvas.csv
row grades '"Two, Bo",0002,bo,late,0,0,10,graded'
row grades '"Four, Di",0004,di,,not graded,,10,not graded'
row grades '"Five, Ed",0005,ed,,,,10,no submission'
row grades 'gone,199,,,10,10,10,graded'
prints "gone: it fits nobody on the roster"
row moodle '"One, Ann",0001,ann,,10'
holds [ -f "$out/feedback/trèscé_103.txt" ]

# The same, zipped again, and unpacked by hand into a folder of its own.
./make-zip download/submissions.zip canvas.zip >again.zip
grade again.zip --roster canvas.csv
holds cmp expected.csv $out/canvas.csv
hand_in $right unpacked/submissions/oneann_101_9001_01-scale.cu
hand_in $right unpacked/submissions/twobo_102_9002_01-scale.cu
grade unpacked
row canvas "oneann,101,,,,10"
hand_in $right alone/student/lab_1_2_final.cu
grade alone
row grades "student,,,,10,10,10,graded"
./make-zip LATE_anon_aB3dE_9001_01-scale.cu $right >anonymous.zip
grade anonymous.zip
row grades "anon_aB3dE,,,late,10,10,10,graded"
prints "anonymous submissions have no ID"

# Namesakes, titles that are nearly the same, and a student's zip that was unpacked by hand.
hand_in $right alike/oneann_101_9001_01-scale.cu
hand_in $wrong alike/oneann_102_9002_01-scale.cu
hand_in $right alike/twobo_103_9003_work/01-scale.cu
printf '%s\n' 'Student,ID,Section,Lab 1.1 (5),Lab 11 (6),Quiz (7),Quiz (8)' 'Points Possible,,,5,20,1,2' \
    '"One, Ann",101,A' '"One, Ann",102,A' '"Two, Bo",103,A' >alike.csv
alike() {
    printf 'lessons = 1\n%b\n' "$1" >alike.txt
    grade alike --assignment alike.txt --roster "${2:-alike.csv}" "${@:3}"
}
alike 'title = lab 11'
row canvas 'Student,ID,SIS User ID,SIS Login ID,Section,Lab 11 (6)'
row canvas '"Two, Bo",103,,,A,20'
alike 'title = Quiz'
complains 'has both "Quiz (7)" and "Quiz (8)"'
alike 'title = Quiz (8)'
row canvas '"One, Ann",101,,,A,2'
alike '[student oneann]\nlesson 1 = 4'
exits 2
complains "fits both oneann (101) and oneann (102)"
printf 'Name,ID\n"Two, Bo",103\n' >own.csv
alike '' own.csv
row canvas '"Two, Bo",103,,,,10'
printf 'identifier,github_username,name\n0042,twobo,\n' >own.csv
alike '' own.csv --shard 1/1
alike '' own.csv
row moodle 'twobo,0042,,,10'
try "$BANK3" merge --out $out
complains "no shard has finished"
sed -i s/0042/bo@example.org/ own.csv
alike '' own.csv
row moodle 'twobo,,bo@example.org,bo@example.org,10'
alike '[student twobo]\nlesson 1 = 4\n[student 103]\nlesson 1 = 5'
complains "lines 3 and 5 of the assignment both settle lesson 1 for twobo (103)"
alike '[student twobo]\nlesson 1 = 50%'
complains "alike.txt:3: points cannot be '50%'"
alike '[student twobo]\nlesson 2 = 4'
prints "its lesson 2 is not being graded"
hand_in $right2 alike/twobo_103_9004_2.cu
printf '[student twobo]\nlesson 2 = 4\nlesson 3 = 1\n' >alike.txt
grade alike --assignment alike.txt
row grades "twobo,103,,,10,4,14,20,graded"

# ---- Moodle: its three layouts, a name in code page 437, and a team whose number is Ann's
./make-zip "Ann One_7_assignsubmission_file/01-scale.cu" $right "Bo Two_8_assignsubmission_file_/1.cu" $wrong \
    $'C\x82 Tr\x8as_9_assignsubmission_file_work.zip' inner.zip "Team A_7_assignsubmission_file/1.cu" $right >moodle.zip
cat >worksheet.csv <<'END'
Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7","Ann One",Submitted,,,100.00,Yes,-,-,
"Participant 8","Bo Two",Submitted,,3.00,100.00,Yes,-,"Monday, 5 January 2026, 9:00 AM",
"Participant 9","Cé Très",Submitted,,,100.00,Yes,-,-,
"Participant 10","Di Four",Submitted,"Team A",,100.00,Yes,-,-,
"Participant 11","Ed Five",Submitted,"Team A",,100.00,Yes,-,-,
END
grade moodle.zip --roster worksheet.csv
exits 0
printf '%s\r\n' 'Identifier,Full name,Grade,Last modified (grade)' 'Participant 7,Ann One,100,-' \
    'Participant 8,Bo Two,0,"Monday, 5 January 2026, 9:00 AM"' 'Participant 9,Cé Très,100,-' \
    'Participant 10,Di Four,100,-' 'Participant 11,Ed Five,100,-' >expected.csv
holds cmp expected.csv $out/moodle.csv
sed -e '1c ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt,Kommentar' \
    -e 's|Participant |Teilnehmer/in|; s/100.00,Yes/"100,00",Ja/' worksheet.csv >translated.csv
grade moodle.zip --roster translated.csv
row moodle 'ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt,Kommentar'
row moodle 'Teilnehmer/in11,Ed Five,Submitted,Team A,100,"100,00",Ja,-,-,'
grade moodle.zip
row moodle 'Participant 9,Cé Très,10,-'

# A roster that cannot be trusted is refused before any check.
bad_roster() {
    sed "$2" "$1" >bad.csv
    grade moodle.zip --roster bad.csv
    exits 2
    complains "$3"
}
bad_roster canvas.csv 's/,102,/,101,/' "lines 4 and 5 both have the ID 101"
bad_roster canvas.csv 's/,0002,/,1.23E+08,/' "bad.csv:5: a spreadsheet has rounded the SIS User ID"
bad_roster canvas.csv 's/"Five, Ed"/"Five, Ed/' "bad.csv:8: a quotation mark"
bad_roster canvas.csv 's/"Two, Bo".*/Two, Bo,102,0002,bo,A,5,1,6/' "bad.csv:5: this row has more cells"
bad_roster canvas.csv 1d "no row of headings"
bad_roster worksheet.csv 's/100.00/Pass/' "not a scale"
bad_roster canvas.zip '' "save it as CSV"

# ---- Guards. Each of these students would pass if theirs did not hold.
refused() {
    holds grep -F -- "$1, lesson 1: not graded: " "$work/out" >line
    holds grep -qF -- "$2" line
}
mkdir -p class/{leaves,absolute,zip-link,link,folder-link,header-link,fifo,inner-link} deep bomb
./make-zip ../../escaped/01-scale.cu $right >class/leaves/work.zip
./make-zip "$work/escaped/01-scale.cu" $right >class/absolute/work.zip
./make-zip 01-scale.cu "->$course/solutions/01-scale.cu" >class/zip-link/work.zip
ln -s ../inner-link/mine class/link/01-scale.cu
ln -s "$course/solutions" class/folder-link/exercises
ln -s "$course/solutions" class/top-link
printf '#include "all.h"\n' >class/header-link/01-scale.cu
ln -s "$course/solutions/01-scale.cu" class/header-link/all.h
mkfifo class/fifo/01-scale.cu
cp $right class/inner-link/mine
ln -s mine class/inner-link/01-scale.cu
grade class
refused leaves "has a path that leaves its archive"
refused absolute "has a path that leaves its archive"
for student in zip-link link folder-link top-link header-link; do refused $student "is a link"; done
refused fifo "is not an ordinary file"
row grades "inner-link,,,,10,10,10,graded"
holds [ -z "$(find "$work" -name escaped)" ]

rm -r class && mkdir -p class/{nested,three,deep,bomb,many,large,cut,locked}
cp inner.zip class/three/1.zip
for level in 2 3 4; do ./make-zip in.zip class/three/$((level - 1)).zip >class/three/$level.zip; done
mv class/three/4.zip class/nested && rm class/three/[12].zip
./make-zip "$(printf 'd/%.0s' {1..40})01-scale.cu" $right >class/deep/work.zip
cp $right bomb/01-scale.cu && truncate -s 300M bomb/zeros.pdf && tar -cSzf class/bomb/work.tgz -C bomb .
mapfile -t entries < <(seq -f $'%g.md\n/dev/null' 20001)
./make-zip 01-scale.cu $right "${entries[@]}" >class/many/work.zip
{ cat $right && head -c 1100000 /dev/zero | tr '\0' ' '; } >large.cu
./make-zip 01-scale.cu large.cu >class/large/work.zip
head -c -30 inner.zip >class/cut/work.zip
# The first bit of an entry's flags, which follow its version, says that it is encrypted.
./make-zip 01-scale.cu $right >class/locked/work.zip
printf '\1' | dd of=class/locked/work.zip bs=1 seek=6 conv=notrunc status=none
grade class
refused nested "is an archive inside three others"
row grades "three,,,,10,10,10,graded"
refused deep "more than 32 folders deep"
refused bomb "unpacks to more than 256 MB"
refused many "has more than 20000 entries"
refused large "is over 1 MB"
refused cut "cannot be read as an archive"
refused locked "work.zip has a password. Unpack it yourself"
grade class/locked/work.zip
complains "has a password. Unpack it yourself, and give the folder."

# In the class's own archive, a link to another student's file stays inside it and is no better.
./make-zip all/a/01-scale.cu $right all/b/01-scale.cu "->../a/01-scale.cu" >class.zip
grade class.zip
row grades "a,,,,10,10,10,graded"
refused b "is a link"
./make-zip a/01-scale.cu $right ../01-scale.cu $right >class.zip
grade class.zip
prints "../01-scale.cu has a path that leaves its archive"
head -c -30 canvas.zip >cut.zip
grade cut.zip
exits 2
complains "Download it again"

# The compiler is confined too, and it sees neither the solutions nor the other answers.
if [[ ${common[*]} != *--unconfined* ]]; then
    mkdir -p readers/{solution,neighbour}
    echo "#include \"$course/solutions/01-scale.cu\"" >readers/solution/01-scale.cu
    echo "#include \"$work/class/../answers/right.cu\"" >readers/neighbour/01-scale.cu
    grade readers
    row grades "solution,,,,0,0,10,graded"
    row grades "neighbour,,,,0,0,10,graded"
    grade readers --unconfined
    row grades "solution,,,,10,10,10,graded"
fi
leaves_nothing

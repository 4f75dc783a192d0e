"""One invented report in many languages. A bar marks each sentence boundary."""

NAMED = {
    "en": "The bridge closed on Tuesday after the river flooded. |Dr. Ana Ruiz said that nobody was hurt. "
    "|The ferries will run all night, and the schools will open again next week.",
    "es": "El puente cerró el martes tras la crecida del río. |La Dra. Ana Ruiz, llegada de EE. UU. ayer, dijo que "
    "nadie resultó herido. |¿Qué pasará ahora? |Los barcos circularán toda la noche.",
    "pt": "A ponte foi fechada na terça-feira depois da cheia do rio. |A Dra. Ana Ruiz, da Av. Brasil, disse que "
    "ninguém ficou ferido. |Os barcos vão circular durante toda a noite.",
    "fr": "Le pont a fermé mardi après la crue du fleuve. |« Personne n'est blessé », a dit M. Ruiz. |L'école "
    "rouvrira la semaine prochaine, et les bacs circuleront toute la nuit.",
    "de": "Die Brücke wurde am 3. Oktober wegen des Hochwassers gesperrt. |„Niemand ist verletzt“, sagte Dr. Ruiz. "
    "|Der Schaden liegt bei ca. 2 Mio. Euro. |Die Fähren fahren die ganze Nacht.",
    "it": "Il ponte è stato chiuso martedì dopo la piena del fiume. |Il dott. Ruiz ha detto che nessuno è rimasto "
    "ferito. |L'acqua è alta, e i traghetti viaggeranno per tutta la notte.",
    "nl": "De brug is dinsdag gesloten nadat de rivier buiten haar oevers trad. |Volgens dhr. Ruiz raakte niemand "
    "gewond. |De veerboten varen de hele nacht, o.a. naar Arnhem.",
    "ru": "Мост на ул. Речной закрыли во вторник из-за разлива реки. |Врач А. С. Руис сказал, что никто не "
    "пострадал. |Ущерб составил 2 млн руб. |Но паромы будут ходить всю ночь.",
    "uk": "Міст на вул. Річковій закрили у вівторок через розлив річки. |Лікар А. Руїс сказав, що ніхто не "
    "постраждав. |Пороми ходитимуть усю ніч, а школи відкриють наступного тижня.",
    "tr": "Köprü, nehrin taşması üzerine salı günü kapatıldı. |Prof. Dr. Ana Ruiz, 2. Cadde'de kimsenin "
    "yaralanmadığını söyledi. |Feribotlar bütün gece çalışacak ve okullar gelecek hafta açılacak.",
    "ar": "أُغلق الجسر يوم الثلاثاء بعد فيضان النهر. |وقال د. سمير حداد إن أحدا لم يصب بأذى. |هل تعمل العبارات؟ "
    "|نعم، ستعمل طوال الليل وستفتح المدارس في الأسبوع المقبل.",
    "hi": "नदी में बाढ़ आने के बाद मंगलवार को पुल बंद कर दिया गया। |डॉ. ए. पी. शर्मा ने कहा कि कोई घायल नहीं हुआ। "
    "|नावें पूरी रात चलेंगी और स्कूल अगले हफ्ते खुलेंगे।",
    "zh": "河水泛滥后，大桥于星期二关闭。|医生说：“没有人受伤。”|渡轮将整夜运行，学校下周重新开放。",
    "ja": "川の氾濫を受けて、橋は火曜日に閉鎖された。|医師は「けが人はいない。」と話した。"
    "|フェリーは一晩中運航し、学校は来週再開する。",
}

OTHERS = {
    "ca": "El pont es va tancar dimarts després de la crescuda del riu. |La metgessa va dir que ningú no havia "
    "resultat ferit. |Els vaixells circularan tota la nit i les escoles obriran la setmana vinent.",
    "gl": "A ponte pechou o martes despois da enchente do río. |A doutora dixo que ninguén resultou ferido. "
    "|Os barcos circularán toda a noite e as escolas abrirán a vindeira semana, segundo a Xunta.",
    "ro": "Podul a fost închis marți după ce râul s-a revărsat. |Medicul a spus că nimeni nu a fost rănit. "
    "|Bacurile vor circula toată noaptea, iar școlile se redeschid săptămâna viitoare.",
    "af": "Die brug is Dinsdag gesluit nadat die rivier sy walle oorstroom het. |Die dokter het gesê dat niemand "
    "beseer is nie. |Die veerbote sal die hele nag vaar en die skole sal volgende week weer oopmaak.",
    "sv": "Bron stängdes på tisdagen efter att floden svämmat över. |Läkaren sade att ingen skadades. "
    "|Färjorna går hela natten och skolorna öppnar igen nästa vecka.",
    "pl": "Most zamknięto we wtorek po tym, jak rzeka wylała. |Lekarz powiedział, że nikt nie został ranny. "
    "|Promy będą kursować całą noc, a szkoły zostaną otwarte w przyszłym tygodniu.",
    "hu": "A hidat kedden lezárták, miután a folyó kiöntött. |Az orvos azt mondta, hogy senki sem sérült meg. "
    "|A kompok most is járnak, és az iskolák a jövő héten nyitnak ki.",
    "id": "Jembatan itu ditutup pada hari Selasa setelah sungai meluap. |Dokter mengatakan bahwa tidak ada yang "
    "terluka. |Kapal feri akan beroperasi sepanjang malam dan sekolah dibuka kembali minggu depan.",
    "bg": "Мостът беше затворен във вторник, след като реката преля. |Лекарят каза, че няма пострадали. "
    "|Фериботите ще пътуват цяла нощ, а училищата ще отворят следващата седмица.",
    "el": "Η γέφυρα έκλεισε την Τρίτη μετά την υπερχείλιση του ποταμού. |Υπάρχουν τραυματίες; |Ο γιατρός είπε ότι "
    "κανείς δεν τραυματίστηκε και ότι τα πλοία θα ταξιδεύουν όλη τη νύχτα.",
    "fa": "پل روز سه‌شنبه پس از طغیان رودخانه بسته شد. |پزشک گفت که هیچ کس آسیب ندیده است. "
    "|کشتی‌ها تمام شب کار می‌کنند و مدرسه‌ها هفته آینده باز می‌شوند.",
    "mr": "नदीला पूर आल्यानंतर मंगळवारी पूल बंद करण्यात आला. |कोणीही जखमी झाले नाही, असे डॉक्टरांनी सांगितले. "
    "|बोटी रात्रभर सुरू राहतील आणि शाळा पुढील आठवड्यात उघडतील.",
    "ko": "강이 범람하면서 화요일에 다리가 폐쇄됐다. |의사는 다친 사람이 없다고 말했다. "
    "|여객선은 밤새 운항하고 학교는 다음 주에 다시 문을 연다.",
}

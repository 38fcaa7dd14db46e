// How some languages write dates and numbers. The facts are those of Unicode's CLDR.

final class Conventions: Sendable {
    let months, shortMonths, weekdays, shortWeekdays, dayHalves: [String]
    /// Each from the short style to the full one.
    let datePatterns, timePatterns, dateTimeJoints: [String]
    let decimalSeparator, groupingSeparator: String
    /// `#` stands for the number, and `¤` for the currency.
    let currencyPattern, percentPattern: String

    private init(_ lists: [[String]]) {
        (months, shortMonths, weekdays, shortWeekdays, dayHalves) = (lists[0], lists[1], lists[2], lists[3], lists[4])
        (datePatterns, timePatterns, dateTimeJoints) = (lists[5], lists[6], lists[7])
        (decimalSeparator, groupingSeparator, currencyPattern, percentPattern) = (
            lists[8][0], lists[8][1], lists[8][2], lists[8][3]
        )
    }

    static let byLocale: [String: Conventions] = {
        let rows = table.split(separator: "\n").map { $0.split(separator: "|", omittingEmptySubsequences: false) }
        return Dictionary(
            uniqueKeysWithValues: rows.map { row in
                (
                    String(row[0]),
                    Conventions(
                        zip(row, rows[0]).dropFirst().map { ($0.isEmpty ? $1 : $0).components(separatedBy: ";") })
                )
            })
    }()

    /// The lists are in the order of the properties. An empty one is as in the first row.
    private static let table = """
        en|January;February;March;April;May;June;July;August;September;October;November;December\
        |Jan;Feb;Mar;Apr;May;Jun;Jul;Aug;Sep;Oct;Nov;Dec|Sunday;Monday;Tuesday;Wednesday;Thursday;Friday;Saturday\
        |Sun;Mon;Tue;Wed;Thu;Fri;Sat|AM;PM|M/d/yy;MMM d, y;MMMM d, y;EEEE, MMMM d, y\
        |h:mm\u{202F}a;h:mm:ss\u{202F}a;h:mm:ss\u{202F}a z;h:mm:ss\u{202F}a zzzz|, ; 'at' ; 'at' ; 'at' |.;,;¤#;#%
        en_001||||||dd/MM/y;d MMM y;d MMMM y;EEEE, d MMMM y|||
        en_GB||||||dd/MM/y;d MMM y;d MMMM y;EEEE d MMMM y|HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz||
        en_CA||||||y-MM-dd;MMM d, y;MMMM d, y;EEEE, MMMM d, y|||
        de|Januar;Februar;März;April;Mai;Juni;Juli;August;September;Oktober;November;Dezember\
        |Jan.;Feb.;März;Apr.;Mai;Juni;Juli;Aug.;Sept.;Okt.;Nov.;Dez.\
        |Sonntag;Montag;Dienstag;Mittwoch;Donnerstag;Freitag;Samstag|So.;Mo.;Di.;Mi.;Do.;Fr.;Sa.|\
        |dd.MM.yy;dd.MM.y;d. MMMM y;EEEE, d. MMMM y|HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz|, ;, ; 'um' ; 'um' \
        |,;.;#\u{A0}¤;#\u{A0}%
        fr|janvier;février;mars;avril;mai;juin;juillet;août;septembre;octobre;novembre;décembre\
        |janv.;févr.;mars;avr.;mai;juin;juil.;août;sept.;oct.;nov.;déc.\
        |dimanche;lundi;mardi;mercredi;jeudi;vendredi;samedi|dim.;lun.;mar.;mer.;jeu.;ven.;sam.|\
        |dd/MM/y;d MMM y;d MMMM y;EEEE d MMMM y|HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz| ; 'à' ; 'à' ; 'à' \
        |,;\u{202F};#\u{A0}¤;#\u{A0}%
        es|enero;febrero;marzo;abril;mayo;junio;julio;agosto;septiembre;octubre;noviembre;diciembre\
        |ene;feb;mar;abr;may;jun;jul;ago;sept;oct;nov;dic|domingo;lunes;martes;miércoles;jueves;viernes;sábado\
        |dom;lun;mar;mié;jue;vie;sáb|a.\u{202F}m.;p.\u{202F}m.\
        |d/M/yy;d MMM y;d 'de' MMMM 'de' y;EEEE, d 'de' MMMM 'de' y|H:mm;H:mm:ss;H:mm:ss z;H:mm:ss (zzzz)|, ;, ;, ;, \
        |,;.;#\u{A0}¤;#\u{A0}%
        it|gennaio;febbraio;marzo;aprile;maggio;giugno;luglio;agosto;settembre;ottobre;novembre;dicembre\
        |gen;feb;mar;apr;mag;giu;lug;ago;set;ott;nov;dic|domenica;lunedì;martedì;mercoledì;giovedì;venerdì;sabato\
        |dom;lun;mar;mer;gio;ven;sab||dd/MM/yy;d MMM y;d MMMM y;EEEE d MMMM y|HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz\
        |, ;, ; 'alle' 'ore' ; 'alle' 'ore' |,;.;#\u{A0}¤;#%
        pt|janeiro;fevereiro;março;abril;maio;junho;julho;agosto;setembro;outubro;novembro;dezembro\
        |jan.;fev.;mar.;abr.;mai.;jun.;jul.;ago.;set.;out.;nov.;dez.\
        |domingo;segunda-feira;terça-feira;quarta-feira;quinta-feira;sexta-feira;sábado\
        |dom.;seg.;ter.;qua.;qui.;sex.;sáb.||dd/MM/y;d 'de' MMM 'de' y;d 'de' MMMM 'de' y;EEEE, d 'de' MMMM 'de' y\
        |HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz|, ;, ; 'às' ; 'às' |,;.;¤\u{A0}#;#%
        nl|januari;februari;maart;april;mei;juni;juli;augustus;september;oktober;november;december\
        |jan;feb;mrt;apr;mei;jun;jul;aug;sep;okt;nov;dec|zondag;maandag;dinsdag;woensdag;donderdag;vrijdag;zaterdag\
        |zo;ma;di;wo;do;vr;za||dd-MM-y;d MMM y;d MMMM y;EEEE d MMMM y|HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz\
        |, ;, ; 'om' ; 'om' |,;.;¤\u{A0}#;#%
        sv|januari;februari;mars;april;maj;juni;juli;augusti;september;oktober;november;december\
        |jan.;feb.;mars;apr.;maj;juni;juli;aug.;sep.;okt.;nov.;dec.|söndag;måndag;tisdag;onsdag;torsdag;fredag;lördag\
        |sön;mån;tis;ons;tors;fre;lör|fm;em|y-MM-dd;d MMM y;d MMMM y;EEEE d MMMM y\
        |HH:mm;HH:mm:ss;HH:mm:ss z;'kl'. HH:mm:ss zzzz| ; ; ; |,;\u{A0};#\u{A0}¤;#\u{A0}%
        ru|января;февраля;марта;апреля;мая;июня;июля;августа;сентября;октября;ноября;декабря\
        |янв.;февр.;марта;апр.;мая;июня;июля;авг.;сент.;окт.;нояб.;дек.\
        |воскресенье;понедельник;вторник;среда;четверг;пятница;суббота|Вс;Пн;Вт;Ср;Чт;Пт;Сб|\
        |dd.MM.y;d MMM y\u{202F}'г'.;d MMMM y\u{202F}'г'.;EEEE, d MMMM y\u{202F}'г'.\
        |HH:mm;HH:mm:ss;HH:mm:ss z;HH:mm:ss zzzz|, ;, ; 'в' ; 'в' |,;\u{A0};#\u{A0}¤;#\u{A0}%
        ja|1月;2月;3月;4月;5月;6月;7月;8月;9月;10月;11月;12月|1月;2月;3月;4月;5月;6月;7月;8月;9月;10月;11月;12月|日曜日;月曜日;火曜日;水曜日;木曜日;金曜日;土曜日\
        |日;月;火;水;木;金;土|午前;午後|y/MM/dd;y/MM/dd;y年M月d日;y年M月d日 EEEE|H:mm;H:mm:ss;H:mm:ss z;H時mm分ss秒 zzzz| ; ; ; |
        zh|一月;二月;三月;四月;五月;六月;七月;八月;九月;十月;十一月;十二月|1月;2月;3月;4月;5月;6月;7月;8月;9月;10月;11月;12月|星期日;星期一;星期二;星期三;星期四;星期五;星期六\
        |周日;周一;周二;周三;周四;周五;周六|上午;下午|y/M/d;y年M月d日;y年M月d日;y年M月d日 EEEE|HH:mm;HH:mm:ss;z HH:mm:ss;zzzz HH:mm:ss| ; ; ; |
        ko|1월;2월;3월;4월;5월;6월;7월;8월;9월;10월;11월;12월|1월;2월;3월;4월;5월;6월;7월;8월;9월;10월;11월;12월|일요일;월요일;화요일;수요일;목요일;금요일;토요일\
        |일;월;화;수;목;금;토|오전;오후|y. M. d.;y. M. d.;y년 MMMM d일;y년 MMMM d일 EEEE|a h:mm;a h:mm:ss;a h시 m분 s초 z;a h시 m분 s초 zzzz\
        | ; ; ; |
        """
}

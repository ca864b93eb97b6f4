// flags: -XX:+EvacuateEveryRegion
import rapidan.Collector;
import rapidan.Collector.Point;
import rapidan.Recording;
import rapidan.lessons.Narrator;

/**
 * Lesson 3: an object has two copies, and the load barrier gives the program the right one.
 *
 * <p>The argument is the point of the cycle at which the program loads it.
 */
public class LessonEvacuation {
    static class Account {
        int balance = 100;
    }

    static class Bank {
        Account account = Recording.watch("account", new Account());
    }

    public static void main(String[] args) {
        Bank bank = Recording.watch("bank", new Bank());
        Narrator.say("the bank's slot", Collector.look(bank, "account"));

        Narrator.runUntil(args.length > 0 ? Point.valueOf(args[0]) : Point.BEFORE_UPDATING);
        Narrator.say("the bank's slot", Collector.look(bank, "account"));
        Account mine = bank.account; // The load barrier is here.
        mine.balance += 50;
        Narrator.say("the load gave", Collector.look(mine));
        Narrator.say("the slot now", Collector.look(bank, "account"));

        Narrator.finishCycle();
        Narrator.say("the balance", bank.account.balance);
        Narrator.say("the same account", mine == bank.account);
    }
}

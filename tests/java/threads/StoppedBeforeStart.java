// jdks: 17
/** A thread that is stopped before it is started ends as soon as it is. */
public class StoppedBeforeStart {
    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(() -> System.out.println("it ran"));
        thread.stop();
        thread.start();
        thread.join();
        System.out.println(thread.getState());
    }
}
